"""Painting a method onto a lattice."""

from ....model import Lattice
from ....model.interface import DilemmaOutline
from ....model.plots.palette import method_color
from ....model.settings.mixes import bare_name, is_own_class, name_of
from ... import catalogue
from ...messages import Request
from ..common.playing import PlayingPage
from ..common.stage import Coloured


class Brushes(PlayingPage, Coloured):
    def do_paint(self, request: Request) -> None:
        """Give a method to the agents under one stroke, as one intervention."""
        self.intervene("paint", {"method": request.name, "agents": request.value}, None)
        self.colour = "change" if self.colour == "change" else "method"
        self.session.new_scene()


def paints(world: DilemmaOutline) -> list[tuple[str, str]]:
    """Return each method on the palette with its colour. Those in the run come first."""
    if not isinstance(world.space, Lattice):
        return []
    present, in_pairs = world.roster.labelled, world.players == 2
    taken = set(map(bare_name, present))
    others = [
        method
        for name, method in catalogue.methods().items()
        if name not in taken
        and catalogue.can_play(method, world.game, in_pairs)
        and catalogue.has_its_traits(method, world.traits)
    ]
    return [
        (name_of(method), method_color(min(place, len(present))))
        for place, method in enumerate([*present, *others])
        if not is_own_class(method)
    ]
