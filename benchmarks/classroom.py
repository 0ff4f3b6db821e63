"""Thirty tabs on one server, and one tab's memory over many cycles."""

import asyncio
import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import websockets
from app import click
from browser import Tab, chromium, running
from timing import heading, row

from dilemmas.server.transport import line

TABS, SECONDS = 30, 15


def megabytes(server):
    return f"{psutil.Process(server.pid).memory_info().rss / 2**20:.0f} MB"


def play(tab):
    tab.page.evaluate("document.querySelector('.play').click()")


def measure(title, server, tabs, other_frames=list):
    def frames():
        return [(count, time.time()) for count in (*other_frames(), *(t.frames for t in tabs))]

    process, before = psutil.Process(server.pid), frames()
    process.cpu_percent()
    time.sleep(SECONDS)
    load = f"{process.cpu_percent():.0f}% of a core"
    rates = [(b - a) / (end - start) for (a, start), (b, end) in zip(before, frames(), strict=True)]
    speeds = f"{min(rates):.1f}, {sum(rates) / len(rates):.1f}"
    row(title, speeds, click(tabs[0], "Pause"), f"{megabytes(server)}, {load}")


async def next_answer(socket):
    pieces = [await socket.recv()]
    while pieces[-1].startswith(line.MORE):
        pieces.append(await socket.recv())
    return json.loads("".join(piece[1:] for piece in pieces))


async def remote_tab(url, frames, seat, seconds):
    """What the server sees of a tab on another computer: the page's messages, and no drawing."""
    async with websockets.connect(f"ws{url[4:]}line", max_size=None, proxy=None) as socket:
        await socket.send(json.dumps({"token": secrets.token_hex(16)}))
        scene, number, end = None, 0, time.time() + seconds
        while (now := time.time()) < end:
            number += 1
            await socket.send(json.dumps({"do": "play", "value": 1, "id": number, "known": scene}))
            answer = await next_answer(socket)
            scene, frames[seat] = answer.get("scene", {"id": scene})["id"], answer["frame"]["cycle"]
            await asyncio.sleep(now + 0.1 - time.time())


async def remote_class(url, frames):
    await asyncio.gather(
        *(remote_tab(url, frames, seat, SECONDS + 12) for seat in range(len(frames)))
    )


def main():
    heading(f"{TABS} tabs, default scenario", "Frames a second: least, mean", "Pause", "Server")
    with running() as server, chromium() as browser, ThreadPoolExecutor() as pool:
        tabs, frames = [Tab(browser, server.url)], [0] * (TABS - 1)
        tabs[0].click("Step")
        others = pool.submit(asyncio.run, remote_class(server.url, frames))
        play(tabs[0])
        time.sleep(8)
        measure("One in Chromium, 29 as their messages alone", server, tabs, lambda: frames)
        others.result()

        tabs += [Tab(browser, server.url) for _ in range(TABS - 1)]
        for tab in tabs[1:]:
            tab.page.add_style_tag(content=".dl { display: none !important }")
        for tab in tabs:
            play(tab)
        time.sleep(8)
        measure("All in Chromium on the server's cores, 29 unpainted", server, tabs)
        for tab in tabs[1:]:
            tab.page.close()

        tabs[0].choose("Speed", "1000000000000")
        play(tabs[0])
        print()
        for wait in (15, 60):
            time.sleep(wait)
            print(
                f"One tab flat out, at cycle {tabs[0].cycle:,}: the server has {megabytes(server)}."
            )
