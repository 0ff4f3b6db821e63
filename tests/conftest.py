import sys
from pathlib import Path

import pytest
from hypothesis import settings

from dilemmas.cli import main

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "benchmarks"))  # the plain Mesa models are our independent baseline
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run `dilemmas ...` in an empty folder; returns the exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dilemmas", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run
