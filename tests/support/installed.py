"""Install a wheel, or from a git URL, and use it from a folder with its own model.py.

python tests/support/installed.py wheel|git SCRATCH_FOLDER
"""

import subprocess
import sys
from pathlib import Path

from browser import Tab, chromium, running

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = """
from importlib.resources import files

from dilemmas import DilemmaModel, __version__

assert DilemmaModel(size=3).size == 3 and __version__[0].isdigit()
assert (files("dilemmas") / "py.typed").is_file()
"""


def check(source, scratch):
    folder, environment = scratch / "my models 模型", scratch / "environment"
    folder.mkdir(parents=True)
    for name in ("model.py", "agents.py"):
        (folder / name).write_text("raise SystemExit('the user\\'s own file was imported')")
    subprocess.run(["uv", "venv", "-q", "-p", sys.executable, environment], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "-p", environment, source], check=True)
    (folder / "script.py").write_text(SCRIPT)
    subprocess.run([environment / "bin/python", "script.py"], cwd=folder, check=True)
    command = environment / "bin/dilemmas"
    subprocess.run(
        [command, "reproduce", "self-evaluation", "--trials", "25", "--out", "out"],
        cwd=folder,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    assert len((folder / "out/table3.csv").read_text().splitlines()) == 25
    with running(command, "serve", "--no-open", cwd=folder) as server, chromium() as browser:
        tab = Tab(browser, server.url)
        for name in ("Lessons", "Lesson 3", "Step"):
            tab.click(name)
        assert tab.cycle == 1 and not tab.trouble
    print(f"Works when installed from {source}")


if __name__ == "__main__":
    kind, scratch = sys.argv[1], Path(sys.argv[2])
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    if kind == "wheel":
        subprocess.run(["uv", "build", "-q", "--wheel", "-o", scratch, clone], check=True)
    check(next(scratch.glob("*.whl")) if kind == "wheel" else f"git+{clone.as_uri()}", scratch)
