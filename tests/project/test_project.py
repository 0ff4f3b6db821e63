"""The manual's examples, the order of imports, and start-up."""

import ast
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import nbformat
import pytest
from helpers import ROOT
from nbclient import NotebookClient

import dilemmas.server
from dilemmas.experiments.reproductions import scoreboard
from dilemmas.server.sessions.session import Session

PACKAGES = ["agents", "model", "experiments", "server", "cli"]
SOURCES = {path for package in PACKAGES for path in (ROOT / package).rglob("*.py")}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHORTER = {  # added to commands that take minutes in full
    "reproduce self-evaluation": "--trials 3",
    "reproduce bargaining": "--cycles 1000 --rounds 2 --table-only",
    "reproduce collusion": "--trials 2",
    "commons.toml": "--vary method=NR --set trials=2",
    "reproduce imitation": "--trials 1",
    "reproduce survival": "--trials 2 --generations 2 --selection fermi",
    "reproduce reputation": "--trials 2 --cycles 2",
    "survival.toml": "--dry-run",
    "reproduce adaptive": "--trials 2",
}


@pytest.fixture
def no_serving(monkeypatch):
    """`serve` opens one tab's session and returns."""

    def serve(model=None, panels=(), **_):
        frame = Session(model, panels=panels).answer({"do": "look"})["frame"]
        assert all("png" in panel for panel in frame.get("panels", ()))

    monkeypatch.setattr(dilemmas.server, "serve", serve)


@pytest.fixture
def short_scoreboard(monkeypatch):
    """Each of the paper's methods costs the scoreboard 32 sweeps, and only AR sets a target."""
    monkeypatch.setattr(scoreboard, "PAPER_METHODS", ("AR",))


def examples_in(page):
    """Each block's language and code, and the `text` block right after it, which is its output."""
    block = r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(block, page.read_text("utf-8"), re.M | re.S)


def commands_in(code):
    """`python start.py X` is `dilemmas X`, except that `test` would start these tests again."""
    command = r"(?:\bdilemmas|\bpython start\.py)((?: .*)?)$"
    for line in re.findall(command, code.replace("\\\n", ""), re.M):
        extra = next((flags for name, flags in SHORTER.items() if name in line), "")
        if (words := shlex.split(line, comments=True)) != ["test"]:
            yield words + extra.split()


def is_shown(printed, shown):
    """`...` stands for any words, and the width of a gap does not count."""
    words = ("(?:.* )?" if word == "..." else f"{re.escape(word)} " for word in shown.split())
    return re.fullmatch("".join(words), " ".join(printed.split()) + " ") is not None


@pytest.mark.usefixtures("no_serving", "short_scoreboard")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_examples_print_what_it_shows(page, cli, capsys, tmp_path):
    """A block whose first line is a file's name, as a comment, is saved under that name."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"__name__": "manual"}
    for language, code, shown in examples_in(page):
        assert language != "text", f"output with no example before it:\n{code}"
        printed = ""
        if file := re.match(r"# (\S+\.\w+)\n", code):
            (tmp_path / file[1]).parent.mkdir(exist_ok=True)
            (tmp_path / file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
            printed = capsys.readouterr().out
        elif language == "sh":
            for words in commands_in(code):
                status, output, errors = cli(*words)
                assert status == 0, (words, errors)
                printed += output
        assert not shown or is_shown(printed, shown), f"{code}\nprints\n\n{printed}"


def test_only_the_same_numbers_count_as_shown():
    printed = "method  score\ngrim    2.63\nAR      2.1\n"
    assert is_shown(printed, "method score\n...\nAR 2.1") and is_shown(printed, "...\n2.63\n...")
    for other in ("...\ngrim 2.64\n...", "...\ngrim 2.6\n...", "grim 2.63\n...", "... .1"):
        assert not is_shown(printed, other), other


def test_the_launchers_lines_are_run_as_commands():
    code = "python start.py  # the app\npython start.py test\npython start.py class\ndilemmas games"
    assert list(commands_in(code)) == [[], ["class"], ["games"]]


def test_the_references_tables_are_those_of_the_declarations():
    script = runpy.run_path(str(ROOT / "docs/tables.py"))
    text = script["PAGE"].read_text("utf-8")
    assert text == script["refreshed"](text), "run `uv run python docs/tables.py`"


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((docs/.*?)\)", PAGES[0].read_text("utf-8"), re.M)
    assert sorted(ROOT / name for name in listed) == PAGES[1:]


@pytest.mark.parametrize("recipe", ["method", "measure", "parameter"])
@pytest.mark.usefixtures("uncompiled")
def test_a_recipe_is_a_whole_program(recipe, tmp_path):
    text = (ROOT / "docs/extending.md").read_text("utf-8")
    code = re.search(rf"^## Add a {recipe}$.*?^```python\n(.*?)^```", text, re.M | re.S)[1]
    assert "assert " in code
    (tmp_path / "recipe.py").write_text(code, "utf-8")
    runpy.run_path(str(tmp_path / "recipe.py"), run_name="__main__")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_in(target), f"{file}#{anchor}"


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("find_regions.py --quick", "AR | 0.99"),
        ("rank_conditions.py --quick", "(the paper's AR)"),
        ("own_agent.py", "imitators"),
        ("own_method.py", "regret"),
        ("own_rule.py", "fair_minded"),
        ("search_rule.py --quick", "Best:"),
    ],
)
def test_examples(command, expected, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", command.split())
    runpy.run_path(str(ROOT / "examples" / sys.argv[0]), run_name="__main__")
    assert expected in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # which Jupyter copes with, on Windows
def test_the_notebook():
    notebook = nbformat.read(ROOT / "examples/notebook.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    assert "cycle 300" in notebook.cells[2].outputs[0].data["text/plain"]
    assert "application/vnd.jupyter.widget-view+json" in notebook.cells[-1].outputs[-1].data
    assert "<dl-shell" in str(notebook.metadata.widgets)


def imported_by(path):
    """The project's files that this one imports, also inside functions or only for types.

    The one exception is the name CycleModel as a type, for the code that does a model's work.
    """
    tree = ast.parse(path.read_bytes())
    guards = (each for each in tree.body if isinstance(each, ast.If))
    only_for_types = [n for g in guards if ast.unparse(g.test) == "TYPE_CHECKING" for n in g.body]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not re.match(r"(import|from) dilemmas", ast.unparse(node)), path
        if isinstance(node, ast.ImportFrom) and node.level:
            source = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                if name.name == "CycleModel" and node in only_for_types:
                    continue
                yield file_of(source / name.name) or file_of(source)


def file_of(module):
    files = (module.with_suffix(".py"), module / "__init__.py")
    return next((file for file in files if file in SOURCES), None)


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_those_before_it(package):
    files = (file for path in (ROOT / package).rglob("*.py") for file in imported_by(path))
    imported = {file.relative_to(ROOT).parts[0] for file in files}
    assert imported <= set(PACKAGES[: PACKAGES.index(package) + 1])


def test_imports_run_one_way_between_folders_at_every_depth():
    """Within any folder, its files and its whole subfolders can be put in an order."""
    imports = defaultdict(set)
    for path in SOURCES:
        for imported in imported_by(path):
            shared = Path(os.path.commonpath([path, imported]))
            ours, theirs = (shared / each.relative_to(shared).parts[0] for each in (path, imported))
            imports[ours].add(theirs)
    assert ROOT / "model/engine/state" in imports[ROOT / "model/engine/loop"]
    TopologicalSorter(imports).prepare()


def test_only_the_compiler_imports_numba():
    users = {
        path
        for path in SOURCES
        if re.search(r"(?m)^ *(from|import) (numba|llvm)", path.read_text("utf-8"))
    }
    assert users and all(path.is_relative_to(ROOT / "model/engine/compiler") for path in users)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {".".join(["dilemmas", *path.relative_to(ROOT).parent.parts]) for path in SOURCES}
    assert folders <= set(listed)


def test_help_imports_nothing_heavy():
    code = "import sys, dilemmas.cli; print({'numpy', 'pydantic', 'mesa'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
