"""Thirty tabs on one server, and one tab's memory over many cycles."""

import asyncio
import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import psutil
import websockets
from app import click
from browser import Tab, chromium, running
from timing import heading, row

TABS, SECONDS = 30, 15
COOKIE = {"Cookie": "solara-session-id=class"}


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


def message(kind, **content):
    header = {"msg_type": kind, "msg_id": uuid.uuid4().hex, "session": "class"}
    return json.dumps({"header": header, "channel": "shell", "content": content, "buffers": []})


async def remote_tab(url, frames, seat, seconds):
    """What the server sees of a tab on another computer: the page's messages, and no drawing."""
    address = f"ws{url[4:]}jupyter/api/kernels/{uuid.uuid4()}/channels?session_id={seat + 1}"
    async with websockets.connect(
        address, max_size=None, proxy=None, additional_headers=COOKIE
    ) as socket:

        async def until(text):
            while text not in (reply := await socket.recv()):
                pass
            return json.loads(reply)["content"]

        await socket.send(message("comm_open", comm_id="c", target_name="solara.control", data={}))
        start = {"method": "run", "args": {"path": "/"}}
        await socket.send(message("comm_msg", comm_id="c", data=start))
        widget, scene, end = (await until("<dl-shell"))["comm_id"], None, time.time() + seconds
        await until('"finished"')
        while (now := time.time()) < end:
            ask = {"event": "ask", "data": {"do": "play", "value": 1, "id": now, "known": scene}}
            await socket.send(
                message("comm_msg", comm_id=widget, data={"method": "custom", "content": ask})
            )
            answer = json.loads((await until('"answer"'))["data"]["state"]["answer"])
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
