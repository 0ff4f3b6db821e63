"""The outer packages reach a model only by its manual, model/interface.py and model/past/."""

import ast
import re
from collections import defaultdict

import pytest
from helpers import ROOT

OUTER = ("experiments", "server", "cli")
OF_NAMED_TUPLES = {"_asdict", "_fields", "_replace"}
USE_THE_ENGINE = {  # They play worlds with no model around them, or compile a loop of their own.
    "experiments/trials.py",
    "experiments/fitting/candidates.py",
    "experiments/fitting/guide.py",
    "experiments/fitting/slips.py",
    "experiments/reproductions/collusion.py",
    "experiments/sweeps/rehearsal.py",
    "experiments/sweeps/workers.py",
}


def files_in(*places):
    for place in (ROOT / name for name in places):
        assert place.exists(), place
        yield from [place] if place.is_file() else sorted(place.rglob("*.py"))


def nodes_in(*places):
    """Each node of their syntax trees, with the name of its file."""
    for path in files_in(*places):
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield path.relative_to(ROOT).as_posix(), node


def offences(rule, *places):
    return [f"{file}:{node.lineno}" for file, node in nodes_in(*places) if rule(node)]


def is_anothers_private(node):
    if not isinstance(node, ast.Attribute) or node.attr in OF_NAMED_TUPLES:
        return False
    is_private = node.attr.startswith("_") and not node.attr.endswith("__")
    return is_private and ast.unparse(node.value) not in ("self", "cls", "super()")


def reaches_the_engine(node):
    """Whether it names `.world`, or imports from model/engine or a module that holds a World."""
    if isinstance(node, ast.ImportFrom):
        inside = r"model\.(engine|worlds(?!\.compatibility\b))\b"
        return any(re.match(inside, f"{node.module}.{each.name}") for each in node.names)
    return isinstance(node, ast.Attribute) and node.attr == "world"


def is_untyped_model(node):
    if not (isinstance(node, ast.arg) and node.arg in ("model", "world") and node.annotation):
        return False
    return re.search(r"\bAny\b", ast.unparse(node.annotation)) is not None


def test_the_outer_packages_use_no_private_attribute_of_another_object():
    assert offences(is_anothers_private, *OUTER) == []


def test_only_the_listed_experiments_reach_the_engine():
    assert {file for file, node in nodes_in(*OUTER) if reaches_the_engine(node)} == USE_THE_ENGINE


def test_models_and_worlds_have_types():
    assert offences(is_untyped_model, "model", *OUTER) == []


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for file, node in nodes_in("agents", "model", *OUTER):
        if isinstance(node, ast.ClassDef):
            files[node.name.lstrip("_")].append(file)
    assert {name: found for name, found in files.items() if len(found) > 1} == {}


@pytest.mark.parametrize(
    ("rule", "refused", "allowed"),
    [
        (is_anothers_private, "agent._mind", "self._mind"),
        (is_anothers_private, "self.model._index_of(0)", "row._asdict().__class__"),
        (reaches_the_engine, "run.model.world.size", "world.size"),
        (reaches_the_engine, "from ..model.engine.world import World", "from ..model import Game"),
        (reaches_the_engine, "from ..model import engine", "from ..model import interface"),
        (reaches_the_engine, "from ..model.worlds import world_of", "from .worlds import x"),
        (is_untyped_model, "def f(world: Any): ...", "def f(world: Outline, value: Any): ..."),
        (is_untyped_model, "def f(*, model: 'Any | None'): ...", "def f(model: str): ..."),
    ],
)
def test_each_rule_tells_an_offence_from_what_is_allowed(rule, refused, allowed):
    assert any(map(rule, ast.walk(ast.parse(refused))))
    assert not any(map(rule, ast.walk(ast.parse(allowed))))
