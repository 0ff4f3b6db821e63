"""The manual's examples, the import order of the packages, and start-up."""

import ast
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from helpers import ROOT
from nbclient import NotebookClient

import dilemmas.server
from dilemmas.server.session import Session

PACKAGES = ["agents", "model", "experiments", "server", "cli"]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHORTER = {  # added to commands that take minutes in full
    "reproduce self-evaluation": "--trials 3",
    "reproduce bargaining": "--cycles 1000 --rounds 2 --table-only",
    "reproduce adaptive": "--trials 2",
}


@pytest.fixture
def no_serving(monkeypatch):
    """`serve` opens one tab's session and returns."""

    def serve(model=None, **_):
        assert Session(model).answer({"do": "look"})["frame"]

    monkeypatch.setattr(dilemmas.server, "serve", serve)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_examples_run(page, cli, tmp_path, no_serving):
    """A block whose first line is a file's name, as a comment, is saved under that name."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"__name__": "manual"}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
        if file := re.match(r"# (\S+\.\w+)\n", code):
            (tmp_path / file[1]).parent.mkdir(exist_ok=True)
            (tmp_path / file[1]).write_text(code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in re.findall(r"\bdilemmas(?: .*)?$", code.replace("\\\n", ""), re.M):
                extra = next((flags for name, flags in SHORTER.items() if name in line), "")
                status, _, errors = cli(*shlex.split(line, comments=True)[1:], *extra.split())
                assert status == 0, (line, errors)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("own_agent.py", "imitators"),
        ("own_rule.py", "fair_minded"),
        ("search_rule.py --quick", "Best:"),
    ],
)
def test_examples(command, expected, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", command.split())
    runpy.run_path(str(ROOT / "examples" / sys.argv[0]), run_name="__main__")
    assert expected in capsys.readouterr().out


def test_the_notebook():
    notebook = nbformat.read(ROOT / "examples/notebook.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    assert "cycle 300" in notebook.cells[2].outputs[0].data["text/plain"]
    assert "application/vnd.jupyter.widget-view+json" in notebook.cells[-1].outputs[-1].data
    assert "<dl-shell" in str(notebook.metadata.widgets)


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_those_before_it(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        depth = len(path.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                imported |= (
                    {node.module.split(".")[0]} if node.module else {n.name for n in node.names}
                )
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not re.search(r"(import|from) dilemmas", ast.unparse(node)), path
    assert imported <= set(PACKAGES[: PACKAGES.index(package)])


def test_help_imports_nothing_heavy():
    code = "import sys, dilemmas.cli; print({'numpy', 'pydantic', 'mesa'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
