"""What Solara shows in each tab."""

from typing import Any

import solara

from .launch import served
from .widget import App


@solara.component
def Page() -> None:
    App(**served, whole_page=True)


@solara.component
def Layout(children: Any = ()) -> None:
    solara.Div(children=list(children))
