"""The built-in methods: each class in this folder that sets a `name` is one."""

from importlib import import_module
from pkgutil import iter_modules

from .base import Method

PAPER_METHODS = ("RD", "NM", "NR", "DR", "AA", "AR", "RR")
_FIRST = ("self_evaluating", "empathic", "adaptive", "fixed")  # in lists; other families follow


def _built_in() -> dict[str, type[Method]]:
    families = dict.fromkeys([*_FIRST, *(found.name for found in iter_modules(__path__))])
    members = (v for name in families for v in vars(import_module(f".{name}", __name__)).values())
    classes = (v for v in members if isinstance(v, type) and issubclass(v, Method))
    return {cls.name: cls for cls in classes if cls.is_named}


METHODS = _built_in()
# Users may have had methods with these names before we did, so theirs come first.
NEWER_NAMES = frozenset({"tit-for-two-tats", "discriminator", "threshold", "empathic"})
TAKEN_NAMES = METHODS.keys() - NEWER_NAMES
