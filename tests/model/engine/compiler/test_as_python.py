"""A student's method gives the same under run() as under step(), or is refused with its line.

Python itself is the independent truth here. `ALL_FUNCTIONS=1` tries every function that compiled
code may call, and `FUZZ_EXAMPLES=500` more random methods. Run both for a new Numba or NumPy.
"""

import math
import os
import random
import re
import subprocess
import sys

import grammar
import numba
import pytest
from helpers import ran, stepped
from snippets import CYCLES, refusals_among, trials_of

from dilemmas import (
    METHODS,
    C,
    D,
    DilemmaModel,
    InputError,
    Memory,
    Method,
    Sweep,
    Table,
    run_sweep,
)
from dilemmas.model.engine.compiler.users_code import allowed, numbers

SAME = [
    "round(now.cycle * 0.005, 2)",
    "round(now.cycle * 0.005 + 0 * self.row[0], 2)",
    "rounded(now.cycle * 0.005) + round(halved(now.cycle * 0.01 + 0 * self.row[0]), 2)",
    "round(now.cycle * 5, -1)",
    "self.x**3 + abs(self.x) ** 1.5 + self.x**self.n + self.n**2",
    "sum([now.draw(n) for n in range(9)]) + sum(self.row)",
    "(self.x > 0) + (self.n > 0) + (self.row[0] > 0) * (self.x > 0)",
    "now.cycle >> 30 * abs(self.n)",
    "np.tanh(self.x) + np.exp(self.row)[3] + (self.row**3)[2]",
    "self.row.sum() + self.grid.mean() + self.row.std()",
    "self.row @ self.row + np.dot(self.grid, WEIGHTS)[1]",
    "sum([np.exp(value) for value in self.row]) + sum([self.x, 0.1, now.luck], self.row[0])",
    "a = [now.cycle * 0.005 + 0 * value for value in self.row]\nself.result = round(a[0], 2)",
    "(np.abs(self.grid) ** WEIGHTS)[1, 2] + (self.x in [0, 1, 2]) + [0, 1].count(self.x)",
    "self.row[1:] += self.row[:-1]",
    "for i in range(self.n):\n    pass\nself.result = len([i for i in range(3)])",
]
FAILING = {
    "math.exp(300 * self.x)": "infinite",
    "math.log(self.n + 3)": "infinite",
    "(self.x + 3) ** 500": "too large",
    "math.floor(math.inf * self.x)": "too large",
    "np.argmax(self.kept / self.kept)": "division by zero",
    "np.log(self.kept[0])": "infinite",
    "(self.row[0] * math.inf - math.inf) > 0": "NaN",
    "self.row[self.q > 0].sum()": "not as long",
    "1 << self.n": "negative shift",
    "self.mode = 257": "mode",
    "if self.x > 1:\n    move = D\nelif self.x < 0:\n    move = C\nself.result = move": "move",
    "for i in range(self.n):\n    last = i\nself.result = last": "last",
}
ONLY_COMPILED_FAILS = {"int(1e300 * self.x)": "too large", "2**self.n": r"write 2.0 \*\* -n"}
REFUSED = {
    "self.row *= 0.9": r"write self.row\[:\]",
    "self.listed[0]": "listed is a list: use a tuple",
    "LISTED[0]": "LISTED is a list: use a tuple",
    "scores = [0, 0]\nscores[0] += self.x": r"as in \[0.0, 0.0\]",
    "(self.x > 0) + (self.row[0] > 0) * (self.n > 0)": r"int\(\) around each",
    "cuts = [0]\ncuts += [self.x]": r"as in \[0.0, 0.0\]",
    "self.x in {0, 1}": "kind of number",
    "{0: self.x, 1: 2.5}[self.x]": "no compiled form",
    "np.clip(np.arange(3), 0.5, 1.5)[0]": "kind of number",
    "good = [value > 0 for value in self.q]\nself.result = good[0] + good[1]": "around each",
    "a = [0.1]\nb = a\nb.append(self.row[0])\nself.result = round(a[1], 2)": r"Put float",
    "a = [0.1]\nput_first(a, self.row)\nself.result = round(a[0], 2)": r"Put float",
    "sum(n for n in range(3))": r"put \[ and \]",
    "math.log(self.x, 2)": "no compiled form of log",
    "len(range(self.x))": "only whole numbers",
    "now.partner_action(self.x)": "takes a whole number",
    "self.mode = 1.5": "whole number",
    "(self.row[0] > 0) + (self.row[1] > 0)": r"int\(\) around each",
    "~(self.x > 0)": "write `not`",
    "(self.row[0] > 0) is True": "leave out `is`",
    "rounded(self.row[0])": r"Put float\(\)",
    "round(max(self.x, self.row[0]), 2)": r"Put float\(\)",
    "NARROW[0] * self.x": "float32",
    "math.hypot(self.x, 1)": "math.hypot is not known",
    "np.linalg.norm(self.row)": "norm is not known",
    "np.argsort(self.row)[0]": "mergesort",
    "np.exp(self.row, self.kept)[0]": "these arguments",
    "for i in {8, 1}:\n    self.result = i": "no fixed order",
    "applied(lambda number: number, 1)": "defined outside",
    "try:\n    self.result = 1 / self.n\nexcept Exception:\n    pass": "test for the case",
}


def as_statement(code):
    """An expression's value is kept."""
    try:
        compile(code, "", "eval")
    except SyntaxError:
        return code
    return f"self.result = {code}"


def assert_has_its_line(message, code):
    quoted = re.search(r"in line \d+ of student_\d+\.py.*\n    (.+)\n", message)
    assert quoted and (quoted[1] in code or quoted[1].startswith("return")), message


@pytest.fixture(scope="module")
def trials():
    return trials_of([*map(as_statement, [*SAME, *FAILING, *ONLY_COMPILED_FAILS])])


@pytest.mark.parametrize("code", SAME)
def test_both_schedulers_give_the_same_bits(code, trials):
    trial = trials[as_statement(code)]
    assert trial.ran == trial.stepped and len(trial.ran.numbers) == CYCLES


@pytest.mark.parametrize("code", FAILING)
def test_what_fails_in_python_fails_in_the_same_cycle_and_line(code, trials):
    _, slow, fast = trials[as_statement(code)]
    assert slow.error and (fast.cycle, fast.numbers) == (slow.cycle, slow.numbers)
    assert re.search(FAILING[code], fast.error)
    assert_has_its_line(fast.error, as_statement(code))
    assert "mode" in code or re.findall("in line .*", fast.error) == re.findall(
        "in line .*", slow.error
    )


@pytest.mark.parametrize("code", ONLY_COMPILED_FAILS)
def test_what_64_bits_cannot_hold_is_an_error(code, trials):
    _, slow, fast = trials[as_statement(code)]
    assert not slow.error and re.search(ONLY_COMPILED_FAILS[code], fast.error)
    assert_has_its_line(fast.error, as_statement(code))


@pytest.mark.parametrize("code", REFUSED)
def test_what_would_differ_is_refused_with_its_line(code):
    refusal = refusals_among({0: as_statement(code)})[0]
    assert re.search(REFUSED[code], refusal)
    assert_has_its_line(refusal, as_statement(code))


class Softmax(Method):
    earned = Table("action")

    def choose(self, now):
        c, d = math.exp(self.earned[C]), math.exp(self.earned[D])
        return C if now.luck < c / (c + d) else D

    def learn(self, now):
        self.earned[now.action] += now.reward


@pytest.mark.parametrize("play", [stepped, ran])
def test_a_softmax_that_overflows_stops_where_it_does(play):
    """Four stags a cycle pass ln(1.8e308) = 709.8 after 178 cycles."""
    model = DilemmaModel(game="stag-hunt", method=Softmax, start="C", rng=1)
    with pytest.raises(InputError, match=r"(?s)cycle 179.*OverflowError.*c, d = math\.exp"):
        play(model, 1000)
    assert model.summary()["cooperation"] > 0.98


def test_python_too_says_how_to_change_a_table():
    class Fading(Softmax):
        def learn(self, now):
            self.earned *= 0.9

    with pytest.raises(InputError, match=r"write self.earned\[:\]"):
        DilemmaModel(method=Fading).step()


class Rounder(METHODS["NM"]):
    """It rounds a number of NumPy's that it inherits, and some of Python's, often at a tie."""

    inherited, asked = Memory(0.0), Memory(0.0)

    def learn(self, now):
        near_tie = now.cycle * 0.005
        self.q_act[0, 0] = near_tie
        self.inherited += round(self.value_of(0, 0), 2)
        naught = 0 * (now.draw(0) + now.luck + now.payoff_of(C) + now.partner_reward(0))
        self.asked += round(near_tie + naught + 0 * now.neighbor_reward, 2)


def test_what_our_own_functions_return_is_rounded_as_its_kind_is():
    slow, fast = (play(DilemmaModel(method=Rounder), 90).players[0] for play in (stepped, ran))
    assert slow.inherited == fast.inherited != fast.asked == slow.asked


def test_rounding_is_pythons_at_ties_and_at_extremes():
    compiled, draws = numba.njit(numbers.round_to_digits), random.Random(1)
    for _ in range(20_000):
        digits = draws.randint(-22, 22)
        tie = (draws.randrange(10 ** draws.randint(1, 18)) + 0.5) / 10.0**digits
        for number in (tie, -math.nextafter(tie, 0), draws.lognormvariate(0, 30)):
            assert compiled(number, digits) == round(number, digits), (number, digits)


# The net beneath


class Huge(Method):
    """Python divides whole numbers exactly. Compiled code first rounds them to 53 bits."""

    share = Memory(0.0)

    def choose(self, now):
        self.share = (2**60 + 97 * now.cycle) / (2**60 // 3)
        return C


def test_a_difference_that_the_compiler_misses_stops_every_run_before_it_begins():
    for _ in range(2):
        model = DilemmaModel(method=Huge)
        with pytest.raises(InputError, match="different results.* differ in share"):
            model.run(10)
        assert model.cycle == 0
    with pytest.raises(InputError, match="differ in share"):
        run_sweep(Sweep(settings={"method": Huge}, trials=1, cycles=10))


# Random methods


def is_beyond_compiled_code(error):
    """The manual lists these: Python goes on, with a huge whole number, NaN or an infinity."""
    return re.search("too large|negative (power|shift)|NaN|infinite", error)


@pytest.mark.parametrize("seed", range(max(1, int(os.environ.get("FUZZ_EXAMPLES", 0)) // 12)))
def test_random_methods_give_the_same_or_are_refused(seed):
    draws = random.Random(seed)
    trials = trials_of([grammar.snippet(draws) for _ in range(12)], may_be_refused=True)
    for code, (refusal, slow, fast) in trials.items():
        if refusal:
            assert_has_its_line(refusal, code)
            continue
        shared = min(len(slow.numbers), len(fast.numbers))
        assert fast.numbers[:shared] == slow.numbers[:shared], code
        if fast.cycle != slow.cycle or bool(fast.error) != bool(slow.error):
            assert len(fast.numbers) == shared and is_beyond_compiled_code(fast.error), code
            assert_has_its_line(fast.error, code)
    assert any(trial.ran and not trial.ran.error for trial in trials.values())


# Every function that is allowed


def of_each(names, pattern):
    return [pattern.replace("?", name) for name in names.split()]


def kept(code):
    """Every element of the array counts."""
    return f"for place, value in enumerate(({code}).ravel()):\n    self.kept[place % 11] += value"


MATH = "acos asin atan atanh ceil cos cosh degrees erf erfc exp expm1 fabs floor isfinite isinf"
MATH += " isnan log log10 log1p log2 radians sin sinh sqrt tan tanh trunc asinh"
UFUNCS = "log log2 log10 log1p arctanh exp exp2 expm1 cbrt sin cos tan arcsin arccos arctan sinh"
UFUNCS += " cosh tanh arcsinh negative abs sign sqrt square floor ceil trunc rint isnan isinf"
UFUNCS += " isfinite logical_not fabs"
OF_TWO = "power hypot logaddexp arctan2 add subtract multiply divide floor_divide mod maximum"
OF_TWO += " minimum logical_and logical_or equal not_equal less less_equal greater greater_equal"
OF_ARRAYS = "zeros_like ones_like copy ravel transpose flip sort unique cumsum cumprod diag asarray"
REDUCTIONS = "sum mean var std max min argmax argmin ptp median prod all any count_nonzero"
EVERY_FUNCTION = [
    *of_each(MATH, "math.?(now.luck)"),
    *of_each("atan2 copysign pow nextafter", "math.?(now.luck, self.x)"),
    *("math.acosh(1 + now.luck)", "math.gcd(self.n, now.cycle)", "math.frexp(self.x)[0]"),
    "math.ldexp(self.x, self.n)",
    *of_each(UFUNCS, "np.?(now.luck)"),
    *map(kept, of_each(UFUNCS, "np.?(np.abs(self.row) / 2)")),
    *of_each(OF_TWO, "np.?(now.luck, self.x)"),
    *map(kept, of_each(OF_TWO, "np.?(np.abs(self.row), self.row[::-1])")),
    *map(kept, of_each(OF_ARRAYS, "np.?(self.row) * 1")),
    *of_each(REDUCTIONS, "np.?(self.row) + 0.5 * np.?(self.grid)"),
    *map(kept, of_each("2 3 0.5 -1 self.row", "np.abs(self.row) ** ?")),
    *map(kept, of_each("stack hstack vstack column_stack", "np.?((self.q, self.q * 2))")),
    *map(kept, ["np.diff(self.row.copy())", "np.argwhere(self.row > 0)"]),
    "np.size(self.grid) + np.allclose(self.row, self.kept, 1.0, 1.5)",
    *map(kept, of_each("0 1 -1", "self.grid.sum(axis=?)")),
    *map(kept, of_each("zeros ones arange eye identity", "np.?(3)")),
    *map(
        kept,
        [
            *("np.arccosh(1 + self.grid)", "np.exp(self.row[::-1])", "np.power(self.row, 2)"),
            *("np.sum(self.grid.T, 1)", "np.sum(self.grid[:, :1], 0)", "2**self.row"),
            *("self.grid @ WEIGHTS", "self.row[:10] @ self.grid[:10]", "self.grid.T @ self.grid"),
            *("np.dot(self.row[:10], self.grid[:10])", "np.dot(self.grid.T, self.grid)"),
            *("np.array([self.x, 1])", "np.full(2, self.x)", "np.full_like(self.row, self.x)"),
            *("(self.row * 3).astype(np.int64)", "np.reshape(self.row.copy(), (11, 1))"),
            *("np.roll(self.row, self.n)", "np.repeat(self.q, 2)", "np.append(self.row, self.x)"),
            *("np.concatenate((self.row, self.q))", "np.where(self.row > 0, self.row, self.x)"),
            *('np.argsort(np.floor(self.row), kind="mergesort")', "self.grid.flatten()"),
            *("np.round(self.row, 2)", "np.clip(self.row, -1, 0.5)", "np.outer(self.q, self.row)"),
            *("np.linspace(self.x, 4, 11)", "np.nonzero(self.row > 0)[0]"),
            *("np.flatnonzero(self.row > 0)", "np.isclose(self.row, self.kept, 0.5)"),
            *("np.digitize(self.row, np.sort(WEIGHTS))", "np.bincount(np.arange(9) % 4)"),
            *("(self.row > 0) + (self.row > 1)", "self.row // 0.3", "self.row % -0.3"),
        ],
    ),
    *("np.searchsorted(np.sort(self.row), self.x)", "np.array_equal(self.row, self.kept)"),
    *("np.shape(self.grid)[0]", "np.float64(self.n) + np.int64(self.x) + np.bool_(self.n)"),
    *(
        "len(np.empty(3)) + len(np.empty_like(self.q))",
        "self.row[:1].item()",
        "self.row.sort(); pass",
    ),
    *("self.kept.fill(self.x); pass", "np.round(now.cycle * 0.005, 2)", "np.mean(self.row > 0)"),
    *("abs(self.n) + min(self.row) + max(self.x, 1) + round(self.x)", "divmod(self.x, 0.7)[1]"),
    *("int(self.x) + float(self.n) + bool(self.x) + len(str(self.n))", "sum([self.x, 0.1], 0.2)"),
    *("self.row[slice(1, 3)][0]", "sorted(self.row)[2] + list(range(3))[1]", "(1, 2).index(2)"),
    "for a, b in zip(self.row, STEPS):\n    self.result += a * b",
    "a = set([1])\na.add(self.n)\nself.result = len(a)",
    "a = [0.5]\na.append(self.x)\na.extend(a.copy())\na.insert(1, 2)\na.sort()\na.reverse()\n"
    "a.remove(2.0)\nself.result = a.pop() + a.count(0.5) + a.index(self.x)",
    "a = {0: self.x, 1: 2.5}\nself.result = max(a.values()) + max(a.keys()) + len(a.items())\n"
    "self.result += a.get(self.n, 0.5)",
]


def test_every_allowed_function_has_an_example():
    names = {each.__name__ for each in allowed.NUMPY | allowed.PYTHON}
    used = set(re.findall(r"(\w+)\(", " ".join(EVERY_FUNCTION)))
    assert names - used == {"absolute", "remainder"}  # which are np.abs and np.mod


@pytest.mark.skipif(not os.environ.get("ALL_FUNCTIONS"), reason="set ALL_FUNCTIONS=1")
@pytest.mark.parametrize("part", range(12))
def test_every_allowed_function_gives_the_same_bits(part):
    examples = [*map(as_statement, EVERY_FUNCTION[part::12])]
    trials = trials_of(examples, may_be_refused=True)
    faults = {
        code: t for code, t in trials.items() if t.refusal or t.ran.error or t.ran != t.stepped
    }
    assert not faults, [
        (code, t.refusal or t.ran.error or t.stepped.error) for code, t in faults.items()
    ]


# Users' own numba.njit

JITTED = """
import numba
import sys
from dilemmas import DilemmaModel, Method

@numba.njit
def limit():
    return CHANCE

@numba.njit
def defects(luck):
    return luck < limit()

class Biased(Method):
    def choose(self, now):
        return defects(now.luck)

for CHANCE in map(float, sys.argv[1:]):
    slow, fast = DilemmaModel(method=Biased), DilemmaModel(method=Biased)
    slow.step()
    fast.run(1)
    print(slow.summary()["cooperation"], fast.summary()["cooperation"])
"""


def test_a_jitted_helper_follows_its_globals_now_and_in_the_next_process():
    def cooperation(*chances):
        return subprocess.check_output([sys.executable, "-c", JITTED, *chances], text=True).split()

    assert cooperation("0", "1") == ["1.0", "1.0", "0.0", "0.0"]
    assert cooperation("1") == ["0.0", "0.0"]
