"""Thirty tabs on one server, and one tab's memory over many cycles."""

import time

import psutil
from app import click
from browser import Tab, chromium, running
from timing import heading, row

TABS, SECONDS = 30, 15


def megabytes(server):
    return f"{psutil.Process(server.pid).memory_info().rss / 2**20:.0f} MB"


def main():
    with running() as server, chromium() as browser:
        tabs = [Tab(browser, server.url) for _ in range(TABS)]
        tabs[0].click("Step")
        for tab in tabs[1:]:  # a class's screens are not drawn by the server's two cores
            tab.page.add_style_tag(content=".dl { display: none !important }")
        for tab in tabs:
            tab.page.evaluate("document.querySelector('.play').click()")
        process, before = psutil.Process(server.pid), [(t.frames, time.time()) for t in tabs]
        process.cpu_percent()
        time.sleep(SECONDS)
        load = process.cpu_percent()
        rates = [
            (t.frames - n) / (time.time() - at) for t, (n, at) in zip(tabs, before, strict=True)
        ]
        heading(f"{TABS} tabs playing the default scenario", "")
        row("Frames a second: slowest tab, mean", f"{min(rates):.1f}, {sum(rates) / TABS:.1f}")
        row("Pause", click(tabs[0], "Pause"))
        row("Server", f"{megabytes(server)}, {load:.0f}% of a core")
        for tab in tabs:
            tab.page.close()

        tab = Tab(browser, server.url)
        tab.choose("Speed", "1000000000000")
        tab.page.get_by_role("button", name="Play").click()
        for wait in (15, 60):
            time.sleep(wait)
            row(f"Then one tab, flat out, at cycle {tab.cycle:,}", megabytes(server))
