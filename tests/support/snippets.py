"""Plays small pieces of a method's code by both schedulers. Many share one compiled loop."""

import linecache
import textwrap
import warnings
from itertools import count
from typing import NamedTuple

from dilemmas import DilemmaModel, InputError, Now
from dilemmas.model.engine.compiler.numba_types import View
from dilemmas.model.engine.compiler.unit import Unit

CYCLES = 30
START = '''
import math
import numpy as np
from dilemmas import C, D, Memory, Method, Parameter, Table

STEPS = (0.5, 0.125, 2.675)
WEIGHTS = np.array([0.1, 0.7, 0.2])
NARROW = np.array([0.1, 0.7], np.float32)
LISTED = [1, 2]

def rounded(number):
    return round(number, 2)

def halved(number):
    return number / 2

def put_first(numbers, row):
    numbers[0] = row[0]

def applied(function, number):
    return function(number)

class Student(Method):
    """Each snippet finds fresh numbers in x, n, q, row and grid."""

    snippet = Parameter(0)
    x, n, flag, result = Memory(0.0), Memory(0), Memory(False), Memory(0.0)
    q, row, grid, kept = Table("action"), Table(11), Table("state", 3), Table(11)
    listed = [1, 2]

    def choose(self, now):
        return now.luck < 0.5

    def learn(self, now):
        self.x, self.n = 6 * now.draw(0) - 3, int(9 * now.draw(1)) - 3
        self.q[now.action] += now.reward
        for place in range(11):
            self.row[place] = 4 * now.draw(2 + place) - 2
        self.grid[now.state, now.cycle % 3] += now.draw(20)
        self.try_snippet(now)

    def try_snippet(self, now):
'''
_numbers = count()


class Outcome(NamedTuple):
    cycle: int
    error: str
    numbers: list  # after each cycle that ended well


class Trial(NamedTuple):
    refusal: str = ""
    stepped: Outcome | None = None
    ran: Outcome | None = None


def method_with(snippets):
    """A class that plays the snippet which its parameter picks. Its source can be quoted."""
    source = START + "        pass\n"
    source += "".join(f"        if self.snippet == {n}: self.snippet_{n}(now)\n" for n in snippets)
    for number, snippet in snippets.items():
        source += f"\n    def snippet_{number}(self, now):\n{textwrap.indent(snippet, 8 * ' ')}\n"
    file, names = f"student_{next(_numbers)}.py", {"__name__": "student"}
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    exec(compile(source, file, "exec"), names)
    return names["Student"]


def refusals_among(snippets):
    """Each is compiled alone, which is far quicker than a loop for each."""
    method = method_with(snippets)
    unit = Unit(DilemmaModel(method=method).world.structure)
    arguments, refusals = [View(unit.world, method), View(unit.world, Now)], {}
    for number in snippets:
        try:
            unit.signature(getattr(method, f"snippet_{number}"), arguments, {})
        except InputError as error:
            refusals[number] = str(error)
            unit = Unit(DilemmaModel(method=method).world.structure)
            arguments = [View(unit.world, method), View(unit.world, Now)]
    return refusals


def outcome_of(method, is_stepped):
    """A loop for five agents compiles sooner than one for four, whose turns are written out."""
    model, numbers = DilemmaModel(method=[method, *["RD"] * 4], rng=5), []
    agent = model.players[0]
    try:
        for _ in range(CYCLES):
            model.step() if is_stepped else model.run(1)
            tables = agent.q, agent.row, agent.grid, agent.kept
            numbers.append([agent.result, agent.x, agent.n, agent.flag, agent.mode])
            numbers[-1] += [table.tolist() for table in tables]
    except InputError as error:
        return Outcome(model.cycle, str(error), numbers)
    return Outcome(model.cycle, "", numbers)


def trials_of(snippets, may_be_refused=False):
    """For each snippet, how it went."""
    numbered = dict(enumerate(snippets))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy warns of overflow, and Numba of slow products.
        refusals = refusals_among(numbered) if may_be_refused else {}
        accepted = {n: snippet for n, snippet in numbered.items() if n not in refusals}
        method = method_with(accepted)
        trials = {n: Trial(refusal) for n, refusal in refusals.items()}
        for n in accepted:
            trials[n] = Trial("", *(outcome_of(method(snippet=n), way) for way in (True, False)))
    return {snippet: trials[n] for n, snippet in numbered.items()}
