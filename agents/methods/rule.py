"""A user's function as a method: it gives the self-evaluation, and the rest is AR's."""

import dis
from collections.abc import Callable
from functools import lru_cache
from types import FunctionType
from typing import ClassVar

from ..code.fingerprint import count_as_users, fingerprint, frozen
from ..common.errors import InputError
from ..explanation import Account, own_evaluation
from ..now import Now
from ..parts import Memory, view
from ..rules import MAX_VALUE, MODE_NAMES, C, D
from .self_evaluating import SelfEvaluating


class Memories(SelfEvaluating):
    memory1, memory2, memory3, memory4 = Memory(0.0), Memory(0.0), Memory(0.0), Memory(0.0)


class Working(Memories, Now):
    """`now` as a rule gets it: with the learner's notes, its mode and four memories."""

    act_c = property(lambda now: float(now.act_values[C]))
    act_d = property(lambda now: float(now.act_values[D]))
    recog_c = property(lambda now: float(now.recog_values[C]))
    recog_d = property(lambda now: float(now.recog_values[D]))

    __repr__, __str__ = Now.__repr__, Now.__str__  # rather than a method's


class Rule(Memories):
    """Learns from a rule of your own."""

    switches = True
    function: ClassVar[Callable[[Working], float]]

    def evaluate(self, now: Now) -> float:
        evaluation = self.function(view(Working, self.world, self.index))  # type: ignore[call-arg, misc]
        if not abs(evaluation) <= MAX_VALUE:
            raise ValueError("It gave no finite number")
        self.bonus = evaluation - now.reward
        return float(evaluation)

    def explain(self, now: Now) -> Account:
        return self.account(now, own_evaluation(MODE_NAMES[now.mode]))


def method_from(function: FunctionType) -> type[Rule]:
    """With the names that the function takes from outside fixed at their present values."""
    count_as_users(str(function.__module__))
    return _method_from(function, fingerprint(function))


@lru_cache(maxsize=32)
def _method_from(function: FunctionType, _fingerprint: str) -> type[Rule]:
    writable = ("mode", "memory1", "memory2", "memory3", "memory4")
    for step in dis.get_instructions(function):
        if step.opname == "STORE_ATTR" and step.argval not in writable:
            raise InputError(
                f"The rule {function.__name__} changes {step.argval}. A rule may change only "
                "mode and memory1 to memory4; use a local variable for anything else.",
                "method",
            )
    members = {"function": staticmethod(frozen(function)), "__module__": __name__}
    return type(Rule)(function.__name__, (Rule,), members)  # type: ignore[misc]
