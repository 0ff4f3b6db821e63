"""Students' nicknames, which the whole class sees."""

import re
import unicodedata

from ....agents.common.errors import InputError

MAX_NAME = 24
# Joiners, fillers, selectors, tags and the blank of Braille, which Python counts as printable.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0000-\U000e0fff]"
)


def tidied(nickname: str) -> str:
    """Return a nickname without control characters, which could hide it or turn the text around."""
    letters = unicodedata.normalize("NFKC", " ".join(nickname.split()))
    name = "".join(each for each in letters if each.isprintable() or each == "\u200d").strip()
    is_visible = any(unicodedata.category(each)[0] in "LNPS" for each in as_it_looks(name))
    if not is_visible or len(name) > MAX_NAME:
        raise InputError(f"A nickname has from 1 to {MAX_NAME} characters.", "name")
    return name


def as_it_looks(name: str) -> str:
    """Return the same text for nicknames that differ only in case, or in what cannot be seen."""
    return " ".join(_INVISIBLE.sub("", name).casefold().split())


def is_reserved(name: str) -> bool:
    """Return whether it is what the data calls a learner or a simulated student."""
    return bool(re.fullmatch(r"(learner|simulated) \d+", as_it_looks(name)))
