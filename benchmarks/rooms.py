"""Class games under load: how long after a round's last move each phone has its result."""

import asyncio
import json
import random
import secrets
import tempfile
import time
from itertools import product

import numpy as np
import psutil
import websockets
from classes import Room, Server
from classroom import next_answer
from timing import heading, row

ROUNDS, SPREAD = 15, 1.5  # moves come within this many seconds
PLANS = {
    "pairs": {"learners": 10},
    "strangers, in fours": {"game": "public-goods", "arrangement": "strangers", "group": 4},
    "everyone together": {"game": "public-goods", "arrangement": "everyone"},
    "the commons, on a lattice": {"game": "commons", "arrangement": "lattice"},
}


def connect(server, path):
    return websockets.connect(
        f"ws{server.url[4:]}{path}", max_size=None, proxy=None, open_timeout=60
    )


async def phone(server, room, name, moved, answered):
    async with connect(server, "rooms/line") as socket:
        hello = {"code": room.code, "token": secrets.token_hex(16), "name": name}
        await socket.send(json.dumps(hello))
        heart, number = asyncio.create_task(beat(socket)), 0
        while number <= ROUNDS:
            view = json.loads(await socket.recv()).get("view", {})
            if (now := view.get("round", ROUNDS + 1 if "guesses" in view else 0)) > number:
                answered.setdefault(number, []).append(time.perf_counter())
                if (number := now) <= ROUNDS:
                    await asyncio.sleep(SPREAD * random.random())
                    move = {"do": "move", "step": 1, "round": now, "choice": random.randrange(2)}
                    moved[now] = time.perf_counter()
                    await socket.send(json.dumps(move))
        heart.cancel()


async def beat(socket):
    while True:
        await asyncio.sleep(1.5)
        await socket.send('{"do": "beat"}')


async def one_room(server, players, plan):
    """With a projector that looks as often as the Class page does."""
    room, moved, answered = await asyncio.to_thread(Room, server), {}, {}
    phones = asyncio.gather(
        *(phone(server, room, f"P{n}", moved, answered) for n in range(players))
    )
    while len((await asyncio.to_thread(room.view))["players"]) < players:
        await asyncio.sleep(0.4)
    await asyncio.to_thread(room.start, rounds=ROUNDS, seconds=60, **plan)
    while not phones.done():
        await asyncio.gather(asyncio.to_thread(room.view), asyncio.sleep(0.4))
    await phones
    return [each - moved[number] for number in moved for each in answered[number]]


async def flat_out(server):
    async with connect(server, "line") as socket:
        await socket.send(json.dumps({"token": secrets.token_hex(16)}))
        scene = None
        for number in range(1, 10**9):
            await socket.send(
                json.dumps({"do": "play", "value": 10**9, "id": number, "known": scene})
            )
            scene = (await next_answer(socket)).get("scene", {"id": scene})["id"]


async def measure(server, rooms, plan, tabs):
    busy = [asyncio.create_task(flat_out(server)) for _ in range(tabs)]
    played = asyncio.gather(*(one_room(server, 300 // rooms, plan) for _ in range(rooms)))
    process, memory = psutil.Process(server.process.pid), 0
    while not played.done():
        memory = max(memory, process.memory_info().rss)
        await asyncio.sleep(0.2)
    assert not any(each.done() for each in busy)
    waits = np.concatenate(await played)
    return *np.percentile(waits, [50, 95, 100]).tolist(), f"{memory / 2**20:.0f} MB"


def main():
    heading(f"300 phones, {ROUNDS} rounds", "Tabs flat out", "Median", "95%", "Slowest", "Server")
    cases = [(1, "pairs"), (10, "strangers, in fours"), (1, "everyone together")]
    cases.append((1, "the commons, on a lattice"))  # where each phone has stakes of its own
    for (rooms, plan), tabs in product(cases, (0, 8)):
        with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
            figures = asyncio.run(measure(server, rooms, PLANS[plan], tabs))
        row(f"{rooms} room{'s' * (rooms > 1)}: {plan}", tabs, *figures)
