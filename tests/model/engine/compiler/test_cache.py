"""The loops that are kept on disk."""

import os
import subprocess
import sys

import numba
import pytest

from dilemmas.model.engine.compiler import cache

PROGRAM = """
import sys
import types

from dilemmas.model import DilemmaModel

module = sys.modules[sys.argv[1]] = types.ModuleType(sys.argv[1])
exec("def doubled(now): return 2 * now.reward", vars(module))
model = DilemmaModel(method=module.doubled, rng=1)
model.run(20)
print(model.summary())
"""


def test_a_kept_loop_does_not_need_the_module_that_it_came_from():
    first, second = (
        subprocess.check_output([sys.executable, "-c", PROGRAM, name]) for name in ("one", "two")
    )
    assert first == second


INSTALLED = """
import lab.config
from dilemmas.agents import Method


class Biased(Method):
    def choose(self, now):
        return int(now.luck < lab.config.CHANCE)
"""


def test_an_edit_in_an_installed_package_of_a_users_reaches_the_loop(tmp_path):
    (lab := tmp_path / "site-packages" / "lab").mkdir(parents=True)
    (lab / "__init__.py").write_text(INSTALLED)
    program = "import lab; from dilemmas.model import DilemmaModel as M; m = M(method=lab.Biased)"
    command = [
        sys.executable,
        "-B",
        "-c",
        f"{program}; m.run(9); print(m.summary()['cooperation'])",
    ]
    for chance in (0, 1):
        (lab / "config.py").write_text(f"CHANCE = {chance}")
        assert float(subprocess.check_output(command, cwd=lab.parent)) == 1 - chance


# Nothing that happens to the cache may stop a run.


def cube(number):
    return number * number * number


def compiles_afresh(name="cube"):
    function = cache.compiled(cube, name)
    assert function(3) == 27
    return not function.stats.cache_hits


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return cache.folder()


@pytest.mark.parametrize(
    "damaged",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:500] + bytes(20) + whole[520:],
    ],
)
def test_a_damaged_file_is_replaced(damaged, folder):
    assert compiles_afresh() and not compiles_afresh()
    [file] = folder.iterdir()
    file.write_bytes(damaged(file.read_bytes()))
    assert compiles_afresh() and not compiles_afresh()


def test_a_failed_write_loses_nothing(folder):
    compiles_afresh()
    [file] = folder.iterdir()
    file.unlink()
    file.mkdir()  # which nobody can write to, not even an administrator
    assert compiles_afresh() and compiles_afresh()


def test_no_folder_is_needed(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    assert compiles_afresh() and compiles_afresh()


def test_what_has_gone_unused_for_longest_makes_room(folder, monkeypatch):
    for age, name in enumerate(["new", "old", "old but used"], 1):
        before = set(folder.iterdir())
        compiles_afresh(name)
        [file] = set(folder.iterdir()) - before
        os.utime(file, (10**9 - age, 10**9 - age))
    monkeypatch.setattr(cache, "MOST_BYTES", 3.5 * file.stat().st_size)
    assert not compiles_afresh("old but used") and compiles_afresh("newest")
    assert len(list(folder.iterdir())) == 3
    assert not compiles_afresh("new") and not compiles_afresh("old but used")
    assert compiles_afresh("old")
