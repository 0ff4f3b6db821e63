"""What Solara shows in each tab. It only delivers the page, which then opens a line of its own."""

from typing import Any

import solara

from . import line
from .widget import Classroom


@solara.component
def Page() -> None:
    Classroom.element(whole_page=True, line_path=line.PATH)


@solara.component
def Layout(children: Any = ()) -> None:
    solara.Div(children=list(children))
