"""The folders of the Vue app, and the JavaScript that it shares with the class pages."""

import re
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from dilemmas.server.transport.components import VIEWS, components

SERVER = VIEWS.parent


def test_every_view_has_a_tag_of_its_own_and_no_import_is_left():
    sources = components()
    assert len(sources) == len(list(VIEWS.rglob("*.vue")))
    for tag, source in sources.items():
        assert not re.search(r"^(import|export)\b", source, re.M), tag


def test_the_folders_of_views_use_each_other_one_way():
    paths = {view.stem: view.relative_to(VIEWS).parts for view in VIEWS.rglob("*.vue")}
    uses = TopologicalSorter()
    for own in paths.values():
        for name in re.findall(r"<dl-(\w+)", VIEWS.joinpath(*own).read_text("utf-8")):
            other = paths[name]
            depth = next(n for n in range(len(own)) if own[n] != other[n]) + 1
            uses.add(own[:depth], other[:depth])
            assert other[0] in (own[0], "common"), f"{own} uses another page's {name}"
    assert ("common",) in list(uses.static_order())


def test_every_file_that_is_not_python_is_declared_as_package_data():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    declared = {
        path
        for package, patterns in project["tool"]["setuptools"]["package-data"].items()
        if package.startswith("dilemmas.server")
        for pattern in patterns
        for path in SERVER.joinpath(*package.split(".")[2:]).glob(pattern)
    }
    kinds = (".vue", ".css", ".js", ".html", ".toml")
    assert declared == {path for path in SERVER.rglob("*") if path.suffix in kinds}


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("[0.03, 1, 1.1, 2.1, 600].map(scales.roundStep)", [0.05, 1, 2, 5, 1000]),
        ("[10, 15, 20].map(scales.linearScale([10, 20], [100, 0]))", [100, 50, 0]),
        ("scales.ticksWithin([-3, 7], 2)", [-2, 0, 2, 4, 6]),
        ("scales.ticksWithin([0, 0.3], 0.1).length", 4),  # 0.3 / 0.1 is a little under 3
        ("scales.ticksAround([-3, 7], 5)", [-5, 0, 5, 10]),
        ("scales.pathThrough([1, 2, 3, 4], [5, null, 7, 8], Number, Number)", "M1 5h0M3 7h0L4 8"),
    ],
)
def test_the_shared_scales(browser, server, call, result):
    with browser.new_page() as page:
        page.goto(f"{server.url}join")
        assert page.evaluate(f"import('/shared_js/scales.js').then(scales => {call})") == result
