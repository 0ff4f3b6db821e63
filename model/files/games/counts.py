"""Tells from the labels beside a table's payoffs how many partners defect at each payoff."""

import re
from typing import NamedTuple

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, value_of
from .labels import FILLERS, OWN, OWN_ACTION, PARTNER, action_of, words_in

_COOPERATORS = re.compile(r"\b(c|nc|[ck]oop\w*|contribut\w*|volunteer\w*)\b")
_DEFECTORS = re.compile(r"\b(d|nd|defect\w*|free ?rid\w*)\b")
_NUMBERS = {"none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NEUTRAL = {
    *OWN,
    *PARTNER,
    *FILLERS,
    *_NUMBERS,
    *("action", "actions", "move", "strategy", "choice", "payoff", "payoffs", "index", "unnamed"),
    *("n", "k", "i", "j", "x", "no", "nr", "num", "number", "count", "how", "many", "of", "who"),
    *("partners", "others", "opponents", "players", "neighbors", "neighbours", "playing"),
}
_COUNTING = re.compile(r"#|\b(number|no of|how many|([ck]oop|contribut|defect)\w*ors|volunteers)\b")


class Labels(NamedTuple):
    """A row or column beside the payoffs, with a cell for each of them."""

    line: int
    heading: str
    cells: list[str]


def defector_counts(beside: list[Labels], size: int) -> list[int]:
    """Return the number of defectors at each of `size` payoffs. Without labels it is 0, 1, ..."""
    if named := [labels for labels in beside if _counted_action(labels)]:
        return _agreed(named, size)
    numbered = [labels for labels in beside if _is_numbered(labels)]
    if headed := [labels for labels in numbered if not _is_index(labels)]:
        return _neutral_counts(headed[0], size)
    row_numbers = [*range(1, size + 1)]  # as R writes them
    if numbered and [*map(_count_in, numbered[0].cells)] != row_numbers:
        return _neutral_counts(numbered[0], size)
    return [*range(size)]


def says_what_is_counted(beside: list[Labels]) -> bool:
    """Return False if the labels are missing, or could as well number one's own actions."""
    return any(
        _counted_action(labels) or (_is_numbered(labels) and not _may_number_rows(labels))
        for labels in beside
    )


def _may_number_rows(labels: Labels) -> bool:
    words = set(words_in(labels.heading))
    is_vague = _is_index(labels) or words <= {*OWN_ACTION, "choice"}
    return is_vague and None not in map(value_of, labels.cells)


def _neutral_counts(labels: Labels, size: int) -> list[int]:
    """Return the counts as defectors. Refuse them if a word could mean something else."""
    counts = _agreed([labels], size)
    for label in (labels.heading, *labels.cells):
        if value_of(label) is None and _unknown_words(label):
            raise _unknown_count(labels.line, label)
    return counts


def _unknown_words(label: str) -> list[str]:
    return [word for word in words_in(label) if word not in _NEUTRAL and not word.isdecimal()]


def _unknown_count(line: int, label: str) -> InputError:
    return InputError(
        f"Row {line}: {quoted(label)} does not say which partners are counted. Head the counts "
        "'defectors' or 'cooperators'."
    )


def with_heading_above(beside: list[Labels], above: FileRow) -> list[Labels]:
    """Return the labels, with the counts once more if the row above holds their heading.

    That heading stands alone in its row, or in a merged cell. One that is unknown is refused.
    """
    texts = {cell for cell in above.cells if cell}
    counts = next(filter(_is_numbered, beside), None)
    if counts is None or len(texts) != 1:
        return beside
    headed = Labels(above.line, texts.pop(), counts.cells)
    words = [word for word in _unknown_words(headed.heading) if word not in ("non", "not")]
    is_known = all(_COOPERATORS.match(word) or _DEFECTORS.match(word) for word in words)
    if is_known and words not in (["cooperation"], ["defection"]):  # which may be a title
        return [*beside, headed] if _counted_action(headed) else beside
    is_title = above.cells[0] and not _COUNTING.search(headed.heading.lower())
    if is_title or any(map(_counted_action, beside)):
        return beside
    raise _unknown_count(above.line, headed.heading)


def _is_numbered(labels: Labels) -> bool:
    """Return whether every cell gives a count.

    A bare C or D gives one only under a heading that names the partner: it may be a best reply.
    """
    is_bare = all(map(action_of, labels.cells)) and PARTNER.isdisjoint(words_in(labels.heading))
    return not is_bare and None not in map(_count_in, labels.cells)


def _is_index(labels: Labels) -> bool:
    return words_in(labels.heading)[:1] in ([], ["unnamed"], ["index"])


def _counted_action(labels: Labels) -> str | None:
    """Return "C" or "D" if the labels say that they count partners who play it, or else None."""
    if _is_numbered(labels) and all(map(_moves_in, labels.cells)):
        return "D"
    for label in (labels.heading, labels.cells[0] if _is_numbered(labels) else ""):
        text = " ".join(words_in(label))
        says_c, says_d = bool(_COOPERATORS.search(text)), bool(_DEFECTORS.search(text))
        if says_c == says_d:
            continue
        if re.search(r"\bno[nt]\b", text):  # such as non-cooperators
            return "D" if says_c else "C"
        return "C" if says_c else "D"
    return None


def _moves_in(label: str) -> str | None:
    """Return the partners' moves in a label such as 'CCD' or 'Partner defects', or None."""
    return label.upper() if re.fullmatch("[CDcd]+", label) else action_of(label, PARTNER)


def _count_in(label: str) -> int | None:
    """Return the count in a label such as '2', 'two', '2 defectors' or 'CDD', or None."""
    if moves := _moves_in(label):
        return moves.count("D")
    if (number := value_of(label)) is not None:
        return int(number) if number.is_integer() else None
    match = re.fullmatch(r"\D*(\d{1,9})(?:[.,]0+)?\D*", label)
    return int(match[1]) if match else _NUMBERS.get(label.lower())


def _counts_in(labels: Labels, size: int) -> list[int] | None:
    """Return the labels as numbers of defectors, or None unless each number comes once."""
    counts = [count for count in map(_count_in, labels.cells) if count is not None]
    if sorted(counts) != [*range(size)]:
        return None
    return [size - 1 - count for count in counts] if _counted_action(labels) == "C" else counts


def _agreed(candidates: list[Labels], size: int) -> list[int]:
    """Return the numbers of defectors that the candidates give. Refuse any that disagree."""
    found = [(labels, counts) for labels in candidates if (counts := _counts_in(labels, size))]
    if not found:
        who = "cooperating" if _counted_action(candidates[0]) == "C" else "defecting"
        raise InputError(
            f"Row {candidates[0].line}: there are {size} payoffs, so the {who} partners should be "
            f"counted from 0 to {size - 1}, each number once."
        )
    first, order = found[0]
    for labels, counts in found:
        if counts != order:
            raise InputError(
                f"Row {labels.line}: {quoted(first.heading)} and {quoted(labels.heading)} disagree "
                "on how many partners defect. Keep one of them."
            )
    return order
