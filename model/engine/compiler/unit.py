"""Compiles each function that a loop calls, as a piece to be inlined."""

import inspect
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import compiler
from numba.core.registry import cpu_target
from numba.core.typing import fold_arguments

from ....agents.code.fingerprint import is_library, with_outside
from ....agents.common.errors import InputError
from ....agents.parts import Part
from ...spaces.regular import Group
from ..loop.composing import constants_of
from ..state.layout import Slot
from ..state.structure import Structure
from . import intrinsics, vectors
from .numba_types import Class, Function, WorldType
from .pipeline import OurPipeline, Piece, UsersPipeline
from .refusals import check_function, line_that_reads, refusal, refusal_for


class Unit:
    """One compilation: what its world holds, and the functions compiled so far."""

    def __init__(self, structure: Structure) -> None:
        self.layout = layout = structure.layout
        self.constants, self.known = constants_of(structure), dict(structure.known)
        tallies, real, whole = structure.tallies, np.dtype("f8"), np.dtype("i8")
        self.on_stack = {
            "scrap": layout.dtypes["notes"].itemsize,
            "sums": 8 * tallies.count,
            "error": 16,
        }
        self.places = {name: n for n, name in enumerate([*layout.header, *self.on_stack])}
        self.copied: dict[str, int] = {}  # blocks that are played on the stack, with their sizes
        self.lists: dict[str, list[int]] = {}
        if size := self.known.get("size"):  # one tiny group
            self.copied = {n: size * layout.dtypes[n].itemsize for n in layout.carried_blocks}
            others = Group(size=size).links(0).targets.tolist()
            self.lists = dict.fromkeys(("partner_list", "neighbor_list"), others)
        notes = {key: slot for key, slot in layout.slots.items() if key.startswith("note.")}
        self.slots = {
            **layout.slots,
            **{key: slot._replace(block="scrap", stride=0) for key, slot in notes.items()},
            **{
                k: Slot("sums", 8 * n, 0, whole if n < tallies.whole_count else real)
                for k, n in tallies.places.items()
            },
            "sums": Slot("sums", 0, 8, real),
            "counts": Slot("sums", 0, 8, whole),
        }
        self.forms = intrinsics.COMPILED_FORMS | vectors.forms_for(
            self.known.get("actions", [0])[0]
        )
        self.compiled: dict[tuple, Any] = {}
        self._begun: set[tuple] = set()
        self.world, self.never_divides_by_0 = WorldType(self), structure.is_built_in
        self._notes_used: dict[tuple, tuple[FunctionType, str]] = {}  # who used which
        self._under_way: list[tuple] = []

    def type_of(self, value: Any) -> Any:
        return numba.typeof(self.stand_in(value))

    def stand_in(self, value: Any) -> Any:
        """What Numba is shown in place of a value from outside a function."""
        if isinstance(value, FunctionType):
            value = self.forms.get(value, value)
        if isinstance(value, FunctionType) and not is_library(value, ours=False):
            return SimpleNamespace(_numba_type_=Function(self.world, value))
        if isinstance(value, type) and issubclass(value, Part):
            return SimpleNamespace(_numba_type_=Class(self.world, value))
        return value

    def signature(self, function: Any, args: Any, kws: dict[str, Any]) -> Any:
        """Of the function for these types of argument. It is compiled if it has not been."""
        check_function(function)
        declared = inspect.signature(function)
        try:
            handlers = (lambda _, __, kind: types.unliteral(kind), _omitted, _gathered)
            key = function, fold_arguments(declared, args, kws, *handlers)
        except Exception as error:
            raise refusal(function, f"it is called with other arguments ({error})") from None
        if key not in self.compiled:
            if key in self._begun:
                raise refusal(function, "it calls itself")
            self._begun.add(key)
            self._under_way.append(key)
            self.compiled[key] = self._compile(*key)
            self._under_way.pop()
        if key in self._notes_used and self._under_way:
            self._notes_used.setdefault(self._under_way[-1], self._notes_used[key])
        return self.compiled[key].signature.replace(pysig=declared)

    def use_note(self, name: str) -> None:
        self._notes_used.setdefault(self._under_way[-1], (self._under_way[-1][0], name))

    def check_notes(self, function: FunctionType, args: tuple) -> None:
        """Compiled notes last only while `learn` runs."""
        if (function, args) in self._notes_used and function is not self.constants["teach"]:
            user, name = self._notes_used[function, args]
            cause = f"{name} is a note, which only `learn` can use: keep it in a Memory"
            raise refusal(user, cause, line_that_reads(name, user))

    def _compile(self, function: FunctionType, args: tuple) -> Any:
        flags: Any = compiler.Flags()
        target = cpu_target.target_context
        flags.nrt = flags.forceinline = flags.boundscheck = flags.no_compile = True
        flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = (
            "numpy" if self.never_divides_by_0 and is_library(function) else "python"
        )
        library = Piece(target.codegen(), function.__name__)
        copy = with_outside(function, self.stand_in)
        pipeline = OurPipeline
        if not is_library(function):
            pipeline = UsersPipeline
            copy.__module__ = "builtins"  # Numba would import its module when it reads the cache.
        try:
            done = compiler.compile_extra(
                cpu_target.typing_context, target, copy, args, None, flags, {}, library, pipeline
            )
        except InputError:
            raise
        except Exception as error:  # Numba raises many kinds
            raise refusal_for(error, function) from error
        gives_text = types.unliteral(done.signature.return_type) == types.unicode_type
        if gives_text and function.__name__ == "choose":
            raise refusal(function, "it must return 0 (C) or 1 (D), or another number, not a text")
        target.insert_user_function((self.world, function, args), done.fndesc, [library])
        return done

    def forget(self) -> None:
        for function, args in self.compiled:
            cpu_target.target_context.remove_user_function((self.world, function, args))
        self.compiled.clear()


def _omitted(_: int, __: Any, default: Any) -> Any:
    return types.Omitted(default)


def _gathered(_: int, __: Any, kinds: Any) -> Any:
    return types.StarArgTuple(kinds)
