"""The app in Chromium, beside Mesa's stock SolaraViz. The browser shares the server's cores."""

import os
import re
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

from browser import Tab, chromium, running
from timing import heading, row, seconds

RUNS = {
    "10 x 10": "space=lattice:10x10",
    "32 x 32": "space=lattice:32x32",
    "100 x 100": "space=lattice:100x100",
    "With selection": "space=lattice:100x100&method=AR=0.5,NM=0.5&selection=fermi:mutation=0.01",
    "With movement": "space=lattice:100x100,density=0.6&movement=walk-away",
}
# From a click until the frame that answers it has been painted.
CLICK = """async ([selector, text]) => {
    const target = [...document.querySelectorAll(selector)].find(e => e.innerText.startsWith(text));
    const box = target.getBoundingClientRect(), start = performance.now();
    const at = {clientX: box.x + box.width / 2, clientY: box.y + box.height * Math.random()};
    target.dispatchEvent(new MouseEvent('click', at));
    do await new Promise(requestAnimationFrame);
    while (document.querySelector('.dl[data-waiting], .toast progress'));
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""
# Painted frames in which the cycle changed, and cycles, for each second.
RATE = """async seconds => {
    const read = () => +document.querySelector('.cycle').textContent.replaceAll(',', '');
    let start = performance.now(), first = read(), last = first, frames = 0;
    while (performance.now() - start < 1000 * seconds) {
        await new Promise(requestAnimationFrame);
        frames += read() !== last;
        last = read();
    }
    return [frames / seconds, (last - first) / seconds];
}"""


def click(tab, text, selector=".dl button"):
    return tab.page.evaluate(CLICK, [selector, text])


def measure(tab):
    def typical(*arguments):
        return statistics.median(click(tab, *arguments) for _ in range(7))

    tab.go(1000)  # which waits for the loop to compile
    tab.choose("Speed", "1000000000000")
    tab.page.get_by_role("button", name="Play").click()
    frames, cycles = tab.page.evaluate(RATE, 8)
    return {
        "Frames a second, flat out": f"{frames:.0f}",
        "Cycles a second, flat out": f"{cycles:,.0f}",
        "Pause": click(tab, "Pause"),
        "Step": typical("Step"),
        "Click on an agent": typical("", ".stage canvas"),
        "Back": typical("Back"),
        "Rewind to the middle of an 8 s run": seconds(lambda: tab.go(tab.cycle // 2), 1),
        "Download data": seconds(lambda: tab.download("Data (CSV)")),
        "Download the charts' rows, at once": seconds(lambda: tab.download("The charts' rows")),
        "Download a figure": seconds(lambda: tab.download("Figure (PNG)")),
        "Save the run": seconds(lambda: tab.download("Save the whole")),
    }


def stock_frames_a_second(browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = Path(__file__).with_name("stock_app.py")
    options = f"--host 127.0.0.1 --port {port} --production --no-open --no-check-version".split()
    environment = {**os.environ, "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false"}
    command = [sys.executable, "-m", "solara", "run", script, *options]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            server.stdout.readline()
            time.sleep(8)
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}/")
            page.get_by_text("▶").click()
            time.sleep(15)
            return int(re.search(r"(?:Step|Time): (\d+)", page.inner_text("body"))[1]) / 15
        finally:
            server.kill()


def main():
    with chromium() as browser:
        start = time.perf_counter()
        with running() as server:
            Tab(browser, server.url).page.close()
            painted, columns = time.perf_counter() - start, []
            for settings in RUNS.values():
                tab = Tab(browser, f"{server.url}#model=dilemma&{settings}")
                columns.append(measure(tab))
                tab.page.close()
        heading("App", *RUNS)
        for name in columns[0]:
            row(name, *(column[name] for column in columns))
        print(f"\nFrom the command to the first paint: {painted:.1f} s.")
        print(f"Stock SolaraViz at 50 x 50: {stock_frames_a_second(browser):.1f} frames a second.")
