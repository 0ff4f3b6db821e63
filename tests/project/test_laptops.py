"""What differs between laptops: the launcher, Excel, encodings, stray files and cores."""

import codecs
import gzip
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import pandas as pd
import pytest
from helpers import ROOT

from dilemmas import DilemmaModel, Game, InputError
from dilemmas.experiments import Sweep, run_sweep
from dilemmas.experiments.output.folders import Folder
from dilemmas.model import files
from dilemmas.model.engine.loop.threads import cores
from dilemmas.server.lessons.lesson import BUILT_IN, lessons_in
from dilemmas.server.rooms.addresses import is_free
from dilemmas.server.runs.exports import csv_file

NAMES = pd.DataFrame({"name": ["Zoë", "Łukasz"]})
ON_WINDOWS = os.name == "nt"


def sweep_of(trials):
    return Sweep(trials=trials, cycles=20)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".sqlite"}


# Excel


def test_every_table_is_marked_as_utf8(tmp_path):
    files.write_csv(NAMES, tmp_path / "alone.csv")
    with Folder(tmp_path / "out") as folder:
        folder.write_csv(NAMES, "names.csv")
    written = [(tmp_path / name).read_bytes() for name in ("alone.csv", "out/names.csv")]
    expected = codecs.BOM_UTF8 + "name\nZoë\nŁukasz\n".encode()
    assert {*written, csv_file("names.csv", NAMES).data} == {expected}


def test_a_table_written_in_pieces_has_one_mark(tmp_path):
    run_sweep(sweep_of(6).replace(cycles=2000, every=1), tmp_path, figures=False)
    series = (tmp_path / "series.csv").read_bytes()
    assert series.startswith(codecs.BOM_UTF8 + b"trial,") and series.count(codecs.BOM_UTF8) == 1


def test_a_downloaded_game_is_read_back():
    table = pd.DataFrame({"": ["Sí", "No"], "Sí": ["3, 3", "5, 0"], "No": ["0, 5", "1, 1"]})
    file = csv_file("game.csv", table)
    unmarked = file.data.removeprefix(codecs.BOM_UTF8)
    assert Game.from_bytes(file.data, file.name) == Game.from_bytes(unmarked, file.name)


@pytest.fixture
def held_open(monkeypatch):
    """Opens a file. Other systems are made to refuse its renaming, as Windows does."""
    held, rename = [], Path.rename

    def refusing(path, target):
        if path in held:
            raise PermissionError
        return rename(path, target)

    if not ON_WINDOWS:
        monkeypatch.setattr(Path, "rename", refusing)

    @contextmanager
    def holding(path):
        with path.open("rb"):
            held.append(path)
            yield
            held.remove(path)

    return holding


def test_an_open_result_stops_a_sweep_before_anything_changes(tmp_path, held_open):
    run_sweep(sweep_of(2), tmp_path, figures=False)
    before = contents(tmp_path)
    with held_open(tmp_path / "summary.csv"), pytest.raises(InputError, match="summary.csv is op"):
        run_sweep(sweep_of(4), tmp_path, figures=False)
    assert contents(tmp_path) == before
    assert len(run_sweep(sweep_of(4), tmp_path, figures=False).trials) == 4


def test_a_result_opened_meanwhile_leaves_the_tables_alike(tmp_path, held_open):
    with Folder(tmp_path, ["a.csv"]) as folder:
        for name in ("a.csv", "b.csv"):
            folder.write_csv(NAMES, name)
    before = contents(tmp_path)
    with folder, held_open(tmp_path / "b.csv"), pytest.raises(InputError, match="b.csv is open"):
        folder.write_csv(NAMES[:1], "a.csv")
    assert contents(tmp_path) == before


def test_an_edited_file_may_stay_open(tmp_path, held_open):
    with Folder(tmp_path) as folder:
        folder.write_csv(NAMES, "a.csv")
    (tmp_path / "a.csv").write_text("mine")
    with (
        held_open(tmp_path / "a.csv"),
        pytest.warns(match="was edited"),
        Folder(tmp_path, ["a.csv"]) as folder,
    ):
        folder.write_csv(NAMES, "a.csv")
    assert pd.read_csv(tmp_path / "a.new.csv").equals(NAMES)


def test_a_single_open_file_is_named(tmp_path, held_open):
    files.write_csv(NAMES, path := tmp_path / "a.csv")
    with held_open(path), pytest.raises(InputError, match="a.csv is open in another program"):
        files.write_csv(NAMES[:1], path)
    assert contents(tmp_path) == {"a.csv": files.csv_bytes(NAMES)}


# Output, and files left about


def test_output_in_cp1252_loses_no_name(tmp_path):
    (tmp_path / "game.csv").write_text(',Łą,Né\nŁą,"3,3","0,5"\nNé,"5,0","1,1"\n', "utf-8")
    command = [sys.executable, "-m", "dilemmas.cli", "classify", "game.csv"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(command, cwd=tmp_path, env=variables).decode("cp1252")
    assert "Né" in printed and r"\u0141\u0105" in printed


def test_the_systems_files_are_not_the_users(tmp_path):
    shutil.copy(files.listed(BUILT_IN, "*.toml")[0], tmp_path / "x.toml")
    for name in ("Thumbs.db", "desktop.ini", "._x.toml", ".DS_Store", "~$notes.xlsx"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7\xff")
    assert len(lessons_in(tmp_path)) == 1
    Folder(tmp_path).check()
    (tmp_path / "notes.xlsx").touch()
    with pytest.raises(InputError, match="such as notes.xlsx"):
        Folder(tmp_path).check()


def test_a_killed_commands_draft_is_cleared_from_its_folder(tmp_path):
    with Folder(tmp_path) as folder, folder.writing("a.csv") as draft:
        draft.write_text("whole")
    draft.write_text("half")
    with Folder(tmp_path, ["a.csv"]):
        assert not draft.exists()


def test_saving_clears_only_abandoned_drafts(tmp_path):
    abandoned, mine = tmp_path / ".0123abcd.draft.dilemmas", tmp_path / ".thesis.draft.txt"
    for path in (abandoned, mine):
        path.touch()
        os.utime(path, (time.time() - 7200,) * 2)
    with files.replacing(tmp_path / "other.txt") as under_way:
        under_way.touch()
        DilemmaModel().save(tmp_path / "run.dilemmas")
    assert contents(tmp_path).keys() == {mine.name, "other.txt", "run.dilemmas"}


# Cores


def test_threads_can_be_capped(monkeypatch):
    monkeypatch.delenv("DILEMMAS_THREADS", raising=False)
    given = cores()
    for cap, expected in {"1": 1, "9999": given, "": given}.items():
        monkeypatch.setenv("DILEMMAS_THREADS", cap)
        assert cores() == expected


@pytest.mark.parametrize("cap", ["0", "-1", "two", "1.5"])
def test_a_bad_cap_is_named(cap, cli, monkeypatch):
    monkeypatch.setenv("DILEMMAS_THREADS", cap)
    status, _, errors = cli("run", "--cycles", 3000)
    assert status == 2 and "DILEMMAS_THREADS must be a whole number" in errors


# The server


def test_a_port_is_taken_while_its_server_runs_and_free_as_soon_as_it_stops():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _, port = address = listener.getsockname()
        assert not is_free(port)
        with socket.create_connection(address):
            listener.accept()[0].close()  # the system remembers this visit for a minute
    assert is_free(port)


def test_the_page_is_compressed(server):
    with urlopen(Request(server.url, headers={"Accept-Encoding": "gzip"})) as reply:
        assert b"<title>Dilemmas</title>" in gzip.decompress(reply.read())


# The launcher

FAKE_UV = """#!/bin/sh
echo "$@" >>calls
echo "$PATH" >path
[ -e offline ] && exit 2
programs=$UV_PROJECT_ENVIRONMENT/bin
mkdir -p "$programs"
printf '#!/bin/sh\\necho "${0##*/}" "$@"; exit 7' >"$programs/python"
chmod +x "$programs/python"
cp "$programs/python" "$programs/dilemmas"
cp "$programs/python" "$programs/pytest"
"""


@pytest.fixture
def start(tmp_path):
    """Runs a copy of start.py, with a uv that notes its calls and installs programs that echo."""
    if ON_WINDOWS:
        pytest.skip("the stand-in for uv is a shell script")
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "uv").write_text(FAKE_UV)
    (tmp_path / "uv").chmod(0o755)

    def run(*arguments, path=f"{tmp_path}:{os.defpath}", python=(sys.executable,)):
        command = [*python, tmp_path / "start.py", *arguments]
        return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)

    return run


def test_the_launcher_passes_on_arguments_and_status(start):
    for arguments, printed in {
        (): "dilemmas\n",
        ("class", "--port", "1"): "dilemmas class --port 1\n",
        ("test", "-x"): "pytest -x\n",
    }.items():
        done = start(*arguments)
        assert (done.returncode, done.stdout) == (7, printed)


def test_the_launcher_installs_until_it_succeeds_and_then_only_for_new_needs(start, tmp_path):
    (tmp_path / "offline").touch()
    assert "The same command tries again" in start().stderr
    (tmp_path / "offline").unlink()
    assert [start().returncode, start().returncode] == [7, 7]
    assert len((tmp_path / "calls").read_text().splitlines()) == 2
    (tmp_path / "pyproject.toml").write_text("")
    start()
    assert len((tmp_path / "calls").read_text().splitlines()) == 3


def test_the_launcher_offers_its_own_python_though_that_is_not_on_the_path(start, tmp_path):
    start()
    assert (tmp_path / "path").read_text().startswith(f"{Path(sys.executable).parent}:")


def test_the_launcher_says_what_a_bare_python_lacks(start):
    bare = (
        "import runpy, sys; sys.modules.update(pip=None, ensurepip=None); "
        "runpy.run_path(sys.argv.pop(), run_name='__main__')"
    )
    done = start(path="", python=(sys.executable, "-c", bare))
    assert done.returncode == 1 and "apt install python3-venv" in done.stderr


def test_the_library_is_found_from_the_projects_folder_without_an_editable_install():
    code = "import importlib.util as u; print(u.find_spec('dilemmas.cli').origin)"
    found = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT, text=True)
    assert (ROOT / "cli/__init__.py").samefile(found.strip())
