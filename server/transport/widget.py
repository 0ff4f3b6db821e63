"""The app as a Solara component. The browser asks, and the tab's Session answers."""

import json
from collections.abc import Sequence
from typing import Any

import ipyvue
import solara
import traitlets

from ...model.base import CycleModel
from ..lessons.lesson import Lesson
from ..sessions.panels import Panel
from ..sessions.session import Session
from .components import components, styles


class Classroom(ipyvue.VueTemplate):
    """The widget that holds the Vue app. In a notebook it also carries requests and answers."""

    template = traitlets.Unicode(
        '<template><dl-shell :answer="answer" :whole-page="whole_page" :line-path="line_path" '
        '@ask="ask"></dl-shell></template>'
    ).tag(sync=True)
    css = traitlets.Unicode(styles()).tag(sync=True)
    answer = traitlets.Unicode("").tag(sync=True)  # JSON, which Vue need not watch piece by piece
    whole_page = traitlets.Bool(False).tag(sync=True)
    line_path = traitlets.Unicode("").tag(sync=True)  # if set, requests go there and not to `ask`
    session = traitlets.Any()

    def __init__(self, **traits: Any) -> None:
        for tag, source in components().items():
            ipyvue.register_component_from_string(tag, source)
        super().__init__(**traits)

    def vue_ask(self, request: Any) -> None:
        if self.session:
            self.answer = json.dumps(self.session.answer(request), allow_nan=False)


@solara.component
def App(
    model: CycleModel | None = None,
    lessons: Sequence[Lesson] = (),
    whole_page: bool = False,
    panels: Sequence[Panel] = (),
) -> None:
    """The whole app, on a copy of `model` if one is given. `panels` are as in `serve`."""
    session = solara.use_memo(lambda: Session(model, lessons, panels), [id(model)])
    solara.use_effect(lambda: session.close, [id(session)])
    Classroom.element(session=session, whole_page=whole_page)
