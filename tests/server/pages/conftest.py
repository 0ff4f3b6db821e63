"""Fixtures for the tests of several pages."""

import runpy
from pathlib import Path

import pytest


@pytest.fixture
def written_by(tmp_path, monkeypatch):
    """Runs Python lines in an empty folder, and returns the files that they write."""
    monkeypatch.chdir(tmp_path)

    def written(code):
        Path("lines.py").write_text(code, "utf-8")
        runpy.run_path("lines.py", run_name="__main__")
        return {path.name: path.read_bytes() for path in tmp_path.glob("*.csv")}

    return written
