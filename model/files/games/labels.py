"""What the labels in a game file say: an action, or how many partners defect."""

import re
from typing import NamedTuple

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, value_of

_ACTIONS = {
    **dict.fromkeys(["c", "cooperate", "cooperates", "cooperation"], "C"),
    **dict.fromkeys(["d", "defect", "defects", "defection"], "D"),
}
OWN = frozenset(["i", "me", "my", "you", "own", "row"])
PARTNER = frozenset(["partner", "other", "opponent", "they", "column", "vs", "against"])
_FILLERS = frozenset(["if", "the", "play", "plays", "player", "s"])
_COOPERATORS = re.compile(r"\b(c|nc|[ck]oop\w*|contribut\w*|volunteer\w*)\b")
_DEFECTORS = re.compile(r"\b(d|nd|defect\w*|free ?rid\w*)\b")
_NUMBERS = {"none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NEUTRAL = {
    *OWN,
    *PARTNER,
    *_FILLERS,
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


def words_in(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", label.lower().replace("co-op", "coop"))


def action_of(label: str, whose: frozenset[str] = OWN) -> str | None:
    """'C' or 'D', for labels such as 'c', 'I cooperate' and 'Defect (D)'."""
    words = set(words_in(label)) - whose - _FILLERS
    actions = {_ACTIONS.get(word) for word in words}
    return actions.pop() if len(actions) == 1 and "#" not in label else None


def mentions_an_action(label: str) -> bool:
    return any(word in _ACTIONS for word in words_in(label))


def counts_partners(heading: str) -> bool:
    return bool({"defectors", "cooperators"} & set(words_in(heading)))


def defector_counts(beside: list[Labels], size: int) -> list[int]:
    """How many partners defect at each of `size` payoffs: 0, 1, ... unless labels say otherwise."""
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
    """False if the labels are missing, or could as well number one's own actions."""
    return any(
        _counted_action(labels) or (_is_numbered(labels) and not _may_number_rows(labels))
        for labels in beside
    )


def _may_number_rows(labels: Labels) -> bool:
    words = set(words_in(labels.heading))
    is_vague = _is_index(labels) or words <= {*OWN, "action", "move", "strategy", "choice"}
    return is_vague and None not in map(value_of, labels.cells)


def _neutral_counts(labels: Labels, size: int) -> list[int]:
    """Counts are of defectors if no word says that they could be of something else."""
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
    """Counts may have their heading in the row above, alone or in a merged cell."""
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
    """A bare C or D counts only under a heading that names the partner: it may be a best reply."""
    is_bare = all(map(action_of, labels.cells)) and PARTNER.isdisjoint(words_in(labels.heading))
    return not is_bare and None not in map(_count_in, labels.cells)


def _is_index(labels: Labels) -> bool:
    return words_in(labels.heading)[:1] in ([], ["unnamed"], ["index"])


def _counted_action(labels: Labels) -> str | None:
    """Whether the labels say that they count partners playing C, or D."""
    if _is_numbered(labels) and all(map(_moves_in, labels.cells)):
        return "D"
    for label in (labels.heading, labels.cells[0] if _is_numbered(labels) else ""):
        text = " ".join(words_in(label))
        c, d = bool(_COOPERATORS.search(text)), bool(_DEFECTORS.search(text))
        if c != d:
            return "C" if c != bool(re.search(r"\bno[nt]\b", text)) else "D"
    return None


def _moves_in(label: str) -> str | None:
    """The partners' moves, from 'CCD' or 'Partner defects'."""
    return label.upper() if re.fullmatch("[CDcd]+", label) else action_of(label, PARTNER)


def _count_in(label: str) -> int | None:
    if moves := _moves_in(label):
        return moves.count("D")
    if (number := value_of(label)) is not None:
        return int(number) if number.is_integer() else None
    match = re.fullmatch(r"\D*(\d{1,9})(?:[.,]0+)?\D*", label)
    return int(match[1]) if match else _NUMBERS.get(label.lower())


def _counts_in(labels: Labels, size: int) -> list[int] | None:
    """As numbers of defectors, if the labels hold each possible number once."""
    counts = [count for count in map(_count_in, labels.cells) if count is not None]
    if sorted(counts) != [*range(size)]:
        return None
    return [size - 1 - count for count in counts] if _counted_action(labels) == "C" else counts


def _agreed(candidates: list[Labels], size: int) -> list[int]:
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
