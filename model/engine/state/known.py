"""Which of a world's sizes are compiled into its loop.

Constants make a loop faster, but each new set of them costs a compilation. So only the commonest
shapes get theirs: a group of up to four, 4 or 8 partners each, and strangers in pairs.
"""

from ...spaces.links import Links
from .layout import Actions
from .storage import Storage
from .structure import Known

_OF_LINKS = ("partners", "neighbors", "first_partner", "first_neighbor")


def known_sizes(
    storage: Storage,
    actions: Actions,
    links: Links | None,
    are_dealt: bool,
    blocks: int,
    is_stacked: bool,
    has_regions: bool,
) -> Known:
    """`links` are the partners, if they are the neighbours too, and their numbers never change.

    If they `are_dealt` anew, nothing but those numbers is known.
    """
    known: dict[str, int | tuple[int, int]] = {}
    if blocks == 1:
        known |= {"blocks": 1, "thread": 0, "threads": 1}
    has_equal_roles = len(set(actions.counts)) == 1
    if has_equal_roles:
        known["actions"] = known["partner_actions"] = actions.counts[0], 0
    if len(actions.counts) == 1:
        known["role"] = 0, 0
    if links is None or len(links.targets) != links.size * links.most:
        return tuple(known.items())
    if links.size <= 4 and links.most == links.size - 1 and not are_dealt:
        known["size"] = links.size
    if links.most == 1 and are_dealt:
        known["group"] = 2
    if "size" in known or "group" in known or (links.most in (4, 8) and not are_dealt):
        keys = [*_OF_LINKS] if has_regions else [*_OF_LINKS, "first_payoff"]
        if has_equal_roles:
            keys += ["sights"] if is_stacked else ["sights", "states", "first_row"]
        for key in keys:
            first, second = storage[key][:2].tolist()
            known[key] = first, second - first
    return tuple(known.items())
