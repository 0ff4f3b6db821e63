"""Numba's passes for one piece of a loop: for ours, and for a user's."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.untyped_passes import MakeFunctionToJitFunction

from .lowering import Lowering
from .users_code.lowering import CheckedLowering
from .users_code.variables import CheckVariables


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerOurs(NativeLowering):
    _name, lowering_class = "lower_ours", Lowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerUsers(NativeLowering):
    _name, lowering_class = "lower_users", CheckedLowering


class OurPipeline(CompilerBase):
    in_place_of: dict[type, list[type]] = {NativeLowering: [_LowerOurs]}

    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (step, title)
            for usual, title in manager.passes
            for step in self.in_place_of.get(usual, [usual])
        ]
        manager.finalize()
        return [manager]


class UsersPipeline(OurPipeline):
    """It leaves out two passes that would take operations out of the sight of our checks."""

    in_place_of = {
        MakeFunctionToJitFunction: [CheckVariables],
        NopythonRewrites: [],
        NativeLowering: [_LowerUsers],
    }


class Piece(JITCodeLibrary):
    """Code that will only be inlined. Optimising each piece alone would take most of the time."""

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, Piece):  # the loop links all pieces, each once
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
