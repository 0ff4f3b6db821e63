"""Finds the columns of a table of choices, by their headings."""

import re

from ....agents.common.errors import InputError, quoted, unknown

_OTHER = ("partner", "other", "opponent", "opp", "o")
_MOVE = ("action", "choice", "move", "decision", "cooperate", "cooperated", "coop", "defect")
_SOMEONE = ("subject", "player", "person", "participant", "agent")
USUAL = {  # in lower case, without spaces or punctuation
    "person": ("id", "participantcode", *_SOMEONE, *(f"{each}id" for each in _SOMEONE)),
    "session": ("session", "sessionid", "sessioncode"),
    "match": ("match", "game", "supergame", "matchid", "matchnumber"),
    "round": ("round", "period", "cycle", "roundnumber", "subsessionroundnumber"),
    "action": (*_MOVE, *(f"{who}{move}" for who in ("own", "my", "player") for move in _MOVE)),
    "partner_action": tuple(
        heading
        for who in _OTHER
        for move in _MOVE
        for heading in (who + move, f"{who}s{move}", f"{who}{move}s", move + who)
    ),
    "partner_previous": ("partnerprevious",),
    "partner": (*_OTHER[:3], *(f"{each}id" for each in _OTHER[:3])),
    "group": ("group", "groupid", "pair", "pairid", "groupidinsubsession"),
    "role": ("role",),
    "partner_rewards": ("partnerrewards",),
    "moved_by": ("movedby",),
}
NEEDED = ("person", "round", "action")
# Any of these says what the partners did. The first that a table has is its source for that.
ABOUT_PARTNERS = ("partner_action", "partner_previous", "partner", "group")
Named = dict[str, list[str]]  # the headings that the user gave for a column
Places = dict[str, list[int]]  # where each column is, counted from the left


def plain(heading: str) -> str:
    """Return a heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def count_known(cells: list[str], named: Named) -> int:
    """Count the different columns that these cells could head. Actions alone may be data."""
    headings = {plain(cell) for cell in cells}
    known = {
        name: {*USUAL.get(name, ()), *map(plain, named.get(name, ()))} for name in USUAL | named
    }
    columns = {name for name, its in known.items() if its & headings}
    return 0 if columns == {"action"} and "action" not in named else len(columns)


def places_of(headings: list[str], named: Named) -> Places:
    """Find each column among the headings: where the user said, or else by its usual names."""
    found = {name: [_place(each, headings) for each in some] for name, some in named.items()}
    taken = {place for name, places in found.items() if name != "by" for place in places}
    for name, usual in USUAL.items():
        if name not in named:
            places = [n for n, each in enumerate(headings) if plain(each) in usual]
            found[name] = [place for place in places if place not in taken]
    for name in _spare_columns(found, named):
        found[name] = []
    _check_one_each(found, headings, named)
    _check_none_lacking(found, headings)
    return {name: places for name, places in found.items() if places}


def _spare_columns(found: Places, named: Named) -> list[str]:
    """Return the columns about partners that are not needed.

    One that the user named is the source, or else the first. A later one that says who the partners
    were is kept to check it, unless its heading is in doubt.
    """
    if named.get("partner_action") and named.get("partner_previous"):
        raise InputError(
            "Both partner_action and partner_previous would say what partners did. Name only one."
        )
    present = [name for name in ABOUT_PARTNERS if found[name]]
    if not present:
        return []
    source = next((name for name in present if name in named), present[0])
    later = present[present.index(source) + 1 :]
    checks = [name for name in later if name in ("partner", "group") and len(found[name]) == 1]
    return [name for name in present if name not in (source, *checks, *named)]


def _check_one_each(found: Places, headings: list[str], named: Named) -> None:
    for name, places in found.items():
        if name not in named and len(places) > 1:
            first, second = (headings[place] for place in places[:2])
            raise InputError(
                f"Both {quoted(first)} and {quoted(second)} could be the {name}. Say which, as in "
                f"--columns {name}={second}."
            )


def _check_none_lacking(found: Places, headings: list[str]) -> None:
    listed = f"The headings: {quoted(', '.join(headings))}."
    for name in NEEDED:
        if not found[name]:
            raise InputError(
                f"No heading says which column holds the {name}. Name it, as in "
                f"--columns {name}=HEADING. {listed}"
            )
    if not any(found[name] for name in ABOUT_PARTNERS):
        raise InputError(
            "No heading says which column holds the partner's action. Name it, as in --columns "
            "partner_action=HEADING, or partner_previous=HEADING if it is their action in the "
            f"round before, or group=HEADING if it says who played together. {listed}"
        )


def _place(heading: str, headings: list[str]) -> int:
    places = [n for n, each in enumerate(headings) if each == heading]
    places = places or [n for n, each in enumerate(headings) if plain(each) == plain(heading)]
    if len(places) > 1:
        raise InputError(f"Two columns have the heading {quoted(heading)}. Rename one.")
    if not places:
        raise unknown("heading", heading, filter(None, headings))
    return places[0]
