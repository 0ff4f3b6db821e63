"""The websocket between a phone and its room. static/phone/line.js is the other end.

The phone sends a `PhoneHello`, then taps and heartbeats. It is sent its view whenever that changes.
A view that shows a move is the acknowledgement, and goes out only once the move is stored.
"""

import asyncio
import json
import time
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, StrictInt
from starlette.websockets import WebSocket, WebSocketDisconnect

from ....agents.common.errors import InputError
from ....agents.common.spec import Spec
from ....experiments.trials import error_text
from ...messages import Token
from ..state.claims import Claim
from ..state.hall import Hall
from ..state.live import REMOVED, Line, Live
from ..state.room import Student
from . import phone

MAX_MESSAGE = 1000  # characters
PATIENCE = 90  # seconds of silence
BURST, A_SECOND = 40, 10  # messages, beyond which a phone is slowed down
Small = Annotated[StrictInt, Field(ge=0, le=10**6)]
Text = Annotated[str, Field(max_length=MAX_MESSAGE)]  # a limit also rules out half characters


class PhoneHello(Spec):
    code: Text
    token: Token
    password: Text = ""
    name: str | None = None  # for a first visit
    is_claim: StrictBool = False  # whether that nickname is theirs already, on another phone


class Tap(Spec):
    do: Literal["beat", "move", "guess", "vote", "return", "leave"]
    step: Small = 0  # how many activities there had been, so that it cannot count for a later one
    round: Small = 0
    choice: Small = 0
    guesses: list[StrictBool] = []


async def serve_phone(socket: WebSocket, hall: Hall) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):  # RuntimeError: it is closed
        try:
            hello = PhoneHello.of(await _receive(socket))
            live, player = _admit(hall, hello, socket)
            await _converse(socket, live, player)
        except InputError as error:
            await _refuse(socket, error)
        await socket.close()


async def _refuse(socket: WebSocket, error: Any) -> None:
    await socket.send_json({"refused": str(error), "field": error.field})


def _admit(hall: Hall, hello: PhoneHello, socket: WebSocket) -> tuple[Live, Student]:
    """Return the room and the student that a hello stands for. A newcomer joins the room."""
    address = socket.client.host if socket.client else ""
    live = hall.find(hello.code, hello.password, hello.token, address)
    if not (player := live.room.player_with(hello.token)):
        if hello.name is None:
            raise InputError("Type a nickname.", "name")
        if hello.is_claim and (owner := live.room.player_named(hello.name)):
            raise _not_yet(live.claims.ask(hello.token, owner.number))
        player = live.room.join(hello.token, hello.name)
        live.claims.drop(lambda claim: claim.token == hello.token)
    if player.is_removed:
        raise InputError(REMOVED, "removed")
    return live, player


def _not_yet(claim: Claim) -> InputError:
    if claim.is_refused:
        return InputError("Your teacher said no. Choose another nickname.", "name")
    return InputError(f"Tell your teacher that this phone shows {claim.number}.", "claim")


async def _receive(socket: WebSocket) -> Any:
    async with asyncio.timeout(PATIENCE):
        message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    if len(text := message.get("text") or "") > MAX_MESSAGE:
        raise InputError(f"A message may have {MAX_MESSAGE:,} characters.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("A message is a JSON object.") from None


async def _converse(socket: WebSocket, live: Live, player: Student) -> None:
    """Take a phone's taps until it leaves or is dismissed. One that sends too many is slowed."""
    line = Line()
    live.connect(player.number, line)
    line.stale.set()
    speaking = asyncio.create_task(_speak(socket, live, player, line))
    try:
        allowed = float(BURST)
        while not line.farewell:
            tap = Tap.of(await _receive(socket))
            allowed = min(BURST, allowed + A_SECOND * (time.monotonic() - line.heard)) - 1
            live.hear(player.number, line)
            if tap.do == "beat":
                await socket.send_text("{}")
            elif not line.farewell:
                await _take(tap, socket, live, player)
            if allowed < 0:
                await asyncio.sleep(-allowed / A_SECOND)
        await speaking
    finally:
        speaking.cancel()
        live.lines[player.number].remove(line)


async def _take(tap: Tap, socket: WebSocket, live: Live, player: Student) -> None:
    room = live.room
    try:
        if tap.step != len(room.activities):
            raise InputError("That was for an earlier game or vote, so it was not counted.")
        if tap.do == "move":
            room.move(player, tap.round, tap.choice)
            live.advance()
        elif tap.do == "guess":
            room.guess(player, tap.guesses)
        elif tap.do == "vote":
            room.vote(player, tap.choice)
        elif tap.do == "return":
            room.welcome_back(player.number)
        else:
            live.remove(player.number, "You have left this room.", "left")
    except InputError as error:
        await socket.send_json({"notice": str(error)})
    live.refresh(player.number)


async def _speak(socket: WebSocket, live: Live, player: Student, line: Line) -> None:
    """Send the phone its view whenever that changes. A slow phone gets only the latest."""
    rules_of = None
    with suppress(WebSocketDisconnect, RuntimeError):
        while await line.stale.wait() and not line.farewell:
            line.stale.clear()
            try:
                view = phone.view(live, player, rules_of == phone.rules_key(live))
            except Exception as error:  # A phone that is told nothing would seem to be frozen.
                line.dismiss(f"The game cannot be shown. {error_text(error)}")
                break
            rules_of = phone.rules_key(live) if "rules" in view else rules_of
            await socket.send_json({"view": view})
        await _refuse(socket, line.farewell)
        await socket.close()
