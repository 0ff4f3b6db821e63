"""Students who ask to carry on from another phone, which needs the teacher's leave."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from cachetools import TTLCache

from ....agents.common.errors import InputError

MOST_WAITING = 20
PATIENCE = 15  # seconds, after which a phone that has stopped asking is forgotten


@dataclass
class Claim:
    token: str  # of the new phone
    player: int
    number: int  # shown on that phone and to the teacher, who can so tell who is asking
    is_refused: bool = False


class Claims:
    def __init__(self) -> None:
        self._by_token: TTLCache[str, Claim] = TTLCache(MOST_WAITING, PATIENCE)

    def ask(self, token: str, player: int) -> Claim:
        """Return this phone's claim. The phone asks again and again, until it is let in."""
        claim = self._by_token.get(token)
        if not claim or claim.player != player:
            free = {*range(100, 1000)} - {each.number for each in self._by_token.values()}
            claim = Claim(token, player, secrets.choice(sorted(free)))
        self._by_token[token] = claim
        return claim

    def waiting(self) -> list[Claim]:
        claims = (each for each in self._by_token.values() if not each.is_refused)
        return sorted(claims, key=lambda each: each.number)

    def drop(self, is_void: Callable[[Claim], bool]) -> None:
        for claim in [*filter(is_void, self._by_token.values())]:
            self._by_token.pop(claim.token, None)

    def answer(self, number: int, is_allowed: bool) -> Claim:
        claim = next((each for each in self.waiting() if each.number == number), None)
        if not claim:
            raise InputError("That phone is no longer asking.")
        claim.is_refused = not is_allowed
        if is_allowed:
            del self._by_token[claim.token]
        return claim
