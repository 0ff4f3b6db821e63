"""--load-methods: the only way in which the command line runs a user's code."""

import inspect
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from ..agents import Learner, Method
from ..agents.code.fingerprint import is_library, users_functions
from ..agents.common.errors import InputError
from ..agents.methods import TAKEN_NAMES
from ..model import Game, Measure, StageGame, files
from ..model.loaded import LOADED
from ..model.settings.mixes import method_of, name_of
from ..model.society.catalogue import rule_of
from ..model.society.rule import SocialRule


def load_files(paths: Iterable[Path]) -> None:
    """Run each file, so that text can name the methods, games and measures in it."""
    found: dict[str, tuple[Any, Path]] = {}
    for path in {path.resolve(): path for path in paths}.values():
        source = files.read_bytes(path, 2**24)
        with files.errors_in(str(path)):
            for part in _parts_in(_run(source, path.resolve())):
                _check(part)
                other, where = found.setdefault(_spelling(name_of(part)), (part, path))
                if other is not part:
                    raise InputError(f"{where} already has a {name_of(other)}. Rename one.")
    LOADED.update({name_of(part): part for part, _ in found.values()})


def _run(source: bytes, path: Path) -> ModuleType:
    """Run the file as a module, which can import those beside it, without its `__main__` block."""
    module = ModuleType("loaded_file")  # its own name may be a library's
    module.__file__, sys.modules[module.__name__] = str(path), module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(_fault_in(path, error)) from None
    finally:
        del sys.modules[module.__name__]  # so that a cluster is sent the code, not this name
    return module


def _fault_in(path: Path, error: BaseException) -> str:
    """Say what went wrong, and quote the last line of this file that was reached."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.lineno, frame.line) for frame in frames if frame.filename == str(path)]
    cause = str(error)
    if isinstance(error, SyntaxError) and not places:
        places, cause = [(error.lineno, error.text)], error.msg
    if not isinstance(error, InputError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    line, source = places[-1] if places else (None, None)
    where = f"Line {line}: " if line else ""
    quote = f"\n    {source.strip()}" if source else ""
    return f"{where}{cause.rstrip('.')}.{quote}"


def _parts_in(module: ModuleType) -> list[Any]:
    """Return the module's public classes, and its rules that are not just helpers of those."""
    public = [value for name, value in vars(module).items() if not name.startswith("_")]
    classes = [value for value in public if _is_users_class(value)]
    helpers = users_functions(*classes)
    rules = [value for value in public if _is_rule(value) and value not in helpers]
    if not classes and not rules:
        raise InputError(
            "It defines nothing to load: a subclass of Method, Learner, StageGame, Measure, Mean, "
            "Selection, Matching, Rewiring, Movement or Norm, or a function whose only argument "
            "is `now`."
        )
    return [*classes, *rules]


def _is_users_class(value: object) -> bool:
    is_part = isinstance(value, type) and issubclass(
        value, Method | Learner | Measure | StageGame | SocialRule
    )
    return is_part and not is_library(value)


def _is_rule(value: Any) -> bool:
    is_function = inspect.isfunction(value) and value.__name__.isidentifier()
    return (
        is_function and not is_library(value) and [*inspect.signature(value).parameters] == ["now"]
    )


def _check(part: Any) -> None:
    name = name_of(part)
    if not name or {*name} & {*":,="}:
        raise InputError(f"Text cannot name {name!r}. Choose a name with no colon, comma or =.")
    if _spelling(name) in map(_spelling, TAKEN_NAMES):
        raise InputError(f"{name} is a built-in method's name. Choose another.")
    if isinstance(part, type) and issubclass(part, StageGame):
        Game.of(part)
    elif isinstance(part, type) and issubclass(part, SocialRule):
        rule_of(part.setting, part)
    elif not (isinstance(part, type) and issubclass(part, Measure)):
        method_of(part)


def _spelling(name: str) -> str:
    """Return the form in which text compares names: case, `_` and `-` make no difference."""
    return name.lower().replace("_", "-")
