"""The game editor."""

from typing import Any

from ...agents.errors import InputError
from ...model import Game, Group
from ...model.analysis import CLASS_MEANINGS
from ...model.spec import number_text
from . import setup
from .base import Page, Request, upload_in
from .playing import changed

MAX_PLAYERS = 9


class GamesPage(Page):
    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.game, self.players = Game.named("prisoners-dilemma"), 4

    def _show(self, game: Game, players: int) -> None:
        if players > MAX_PLAYERS:
            raise InputError(f"The editor shows games of up to {MAX_PLAYERS} players.", "players")
        game.analyze(players)
        self.game, self.players = game, players
        self.session.new_scene()

    def scene(self) -> dict[str, Any]:
        analysis, (c, d) = (
            self.game.analyze(self.players),
            self.game.payoffs(self.players - 1).tolist(),
        )
        return {
            "games": setup.GAMES,
            "name": self.game.name,
            "words": setup.game_words(self.game),
            "C": [*map(number_text, c)],
            "D": [*map(number_text, d)],
            "class": analysis.game_class,
            "classes": CLASS_MEANINGS,
            "strict": analysis.strict_nash,
            "weak": analysis.weak_nash,
            "pareto": analysis.pareto,
            "totals": analysis.totals,
        }

    def do_pick(self, request: Request) -> None:
        self._show(Game.named(request.name), self.players)

    def do_players(self, request: Request) -> None:
        """A table is stretched over the new number."""
        game = self._stretchable()
        players = game.analyze(request.value).players
        if game is not self.game:
            c, d = game.payoffs(players - 1).round(12).tolist()
            game = Game.from_table(c, d, game.name)
        self._show(game, players)

    def _stretchable(self) -> Game:
        data = self.game.to_data()
        return self.game if isinstance(data, str) else Game.of({**data, "interpolate": True})

    def do_edit(self, request: Request) -> None:
        game = Game.of(request.value)
        self._show(game, game.players)

    def do_game_file(self, request: Request) -> None:
        game = Game.from_bytes(upload_in(request), request.name)
        self._show(game, game.players)

    def do_use(self, request: Request) -> None:
        """In a group of the game's size, or stretched over the space that is being watched."""
        page = self.session.page("dilemma")
        if request.name == "space":
            changes: dict[str, Any] = {"game": self._stretchable()}
        else:
            changes = {"game": self.game, "space": Group(size=self.players), "size": ""}
            changes |= {"place": "", "neighbors": "", "observe": ""}
        page.restart(changed(page.model.world.given, changes))
        self.session.page_name = "dilemma"
