"""Methods, described for a student who has not met them before."""

from ....model.settings.mixes import bare_name
from ... import catalogue

_TRIES = "learns by trial and error"
_SWITCHES = f"{_TRIES}, and counts its partners' points too when it seems to be in a dilemma"
_PLAIN = {
    "RD": "picks at random",
    "NM": f"{_TRIES}, and minds only its own points",
    "NR": f"{_TRIES}, and counts its partners' points beside its own",
    "DR": f"{_TRIES}, and likes its own points to rise",
    "AA": _SWITCHES,
    "AR": _SWITCHES,
    "RR": _SWITCHES,
    "empathic": "guesses its partners' points from its own, and counts them until they exploit it",
    "adaptive": f"{_TRIES}, and counts its partners' points too until they exploit it",
    "bush-mosteller": "repeats a move that paid more than it hoped, and avoids one that paid less",
    "PQh": "learns what each pair of moves leads to, and what its partner is likely to pick",
}


def what_it_does(method: str) -> str:
    """Return the words that follow "a program that", or "" if the method does not say."""
    return _PLAIN.get(bare_name(method)) or catalogue.summary_of(method)


def a_program(method: str) -> str:
    does = what_it_does(method)
    return f"a program that {does}" if does else "a program"
