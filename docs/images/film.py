"""Record app.gif: uv run --group dev python docs/images/film.py"""

import io
import sys
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent.parent / "tests"))
from browser import Tab, chromium, running  # noqa: E402


def film(tab, start, count):
    tab.go(start)
    for _ in range(count):
        tab.click("Step")
        picture = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
        yield picture.resize((1024, 576), Image.Resampling.LANCZOS).quantize(64)


with running() as server, chromium() as browser:
    tab = Tab(browser, server.url)
    frames = list(film(tab, 60, 12))
    tab.choose("Who plays", "lattice")
    frames += film(tab, 1500, 8)
frames[0].save(HERE / "app.gif", save_all=True, append_images=frames[1:], duration=650, loop=0)
