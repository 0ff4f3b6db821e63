"""The social rules that go by a name."""

from collections.abc import Mapping
from typing import Any

from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError, look_up, quoted
from ...agents.common.spec import read_shorthand
from ..loaded import LOADED, check_seeded
from .matching import Assortative, Matching
from .movement import Movement, WalkAway
from .reputation import ImageScoring, Norm, Shunning, SimpleStanding, SternJudging
from .rewiring import DropDefectors, Rewiring
from .rule import SocialRule
from .selection import Best, DeathBirth, Fermi, Proportional, Selection

KINDS: dict[str, Any] = {
    each.setting: each for each in (Matching, Selection, Rewiring, Movement, Norm)
}
_BUILT_IN = (Matching, Assortative, Best, Fermi, Proportional, DeathBirth, DropDefectors, WalkAway)
_NORMS = (ImageScoring, SimpleStanding, SternJudging, Shunning)
RULES = (*_BUILT_IN, *_NORMS)


def rules_for(setting: str, own: Mapping[str, Any] | None = None) -> dict[str, type[SocialRule]]:
    """The built-in ones, those loaded from files, and those among `own`."""
    given = (*LOADED.values(), *(own or {}).values())
    classes: Any = (each if isinstance(each, type) else type(each) for each in (*RULES, *given))
    return {each.name: each for each in classes if issubclass(each, KINDS[setting])}


def rule_of(setting: str, rule: Any, own: Mapping[str, Any] | None = None) -> SocialRule | None:
    """From whatever a user may give for this setting."""
    if rule is None or (isinstance(rule, str) and rule.strip().lower() in ("", "none")):
        return None
    if isinstance(rule, str):
        (name, plain, named), known = read_shorthand(rule), rules_for(setting, own)
        if plain:
            raise InputError(f"Name each parameter of {name}, as in {name}:every=5.")
        kind = known[look_up(f"rule of {setting}", name, known)]
        names = {each.lower(): each for each in kind.settable()}
        rule = kind(**{names.get(key, key): value for key, value in named.items()})
    rule = rule() if isinstance(rule, type) and issubclass(rule, SocialRule) else rule
    if not isinstance(rule, base := KINDS[setting]):
        raise InputError(
            f"{setting} is a name or a subclass of {base.__name__}, not {quoted(rule)}."
        )
    if not is_library(type(rule)):
        if rule.name.lower() in (each.name for each in (_NORMS if base is Norm else _BUILT_IN)):
            raise InputError(f"{rule.name} is a built-in rule's name. Choose another.")
        check_seeded(type(rule), rule.name)
    return None if type(rule) is Matching else rule
