"""The teacher's requests. Each must carry the key."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from pydantic import TypeAdapter
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ....agents.common.errors import InputError
from ....agents.common.spec import checker
from ....model import files
from ....model.saves import saving
from ...lessons.lesson import Lesson, built_in_lessons
from ..addresses import Addresses, qr_code
from ..game import export
from ..game.play import Play
from ..game.table import replayed
from ..state.hall import Hall
from ..state.live import in_thread
from . import form, projector
from .steering import Command, Steering

MAX_REQUEST = 2 * 2**20
_JSON: TypeAdapter[Any] = TypeAdapter(Any)  # json.loads would let half characters through
_number = checker(int, "activity")


class Desk:
    def __init__(
        self, hall: Hall, key: str, addresses: Addresses, lessons: Sequence[Lesson]
    ) -> None:
        self.hall, self.key, self.addresses, self.own_lessons = hall, key, addresses, lessons

    def routes(self) -> list[Route]:
        table = (
            ("GET", "/choices", self.choices),
            ("POST", "/file", self.read_file),
            ("GET", "/rooms", self.rooms),
            ("POST", "/rooms", self.create),
            ("GET", "/rooms/{code}", self.view),
            ("POST", "/rooms/{code}", self.steer),
            ("DELETE", "/rooms/{code}", self.delete),
            ("GET", "/rooms/{code}/doors", self.doors),
            ("POST", "/rooms/{code}/preview", self.preview),
            ("GET", "/rooms/{code}/{number:int}.csv", self.csv),
            ("GET", "/rooms/{code}/{number:int}.dilemmas", self.saved_run),
        )
        return [Route(path, self._guarded(answer), methods=[verb]) for verb, path, answer in table]

    def _guarded(self, answer: Callable[..., Awaitable[Any]]) -> Callable[[Request], Any]:
        """Wrap a handler, so that it needs the teacher's key and its refusals become JSON."""

        async def guarded(request: Request) -> Response:
            given = request.headers.get("x-teacher-key", "")
            if not secrets.compare_digest(given.encode(), self.key.encode()):
                return JSONResponse(
                    {"error": "Open the teacher's link that the server printed."}, 403
                )
            try:
                found = await answer(request, **request.path_params)
            except InputError as error:
                return JSONResponse({"error": str(error), "field": error.field}, 400)
            response = found if isinstance(found, Response) else JSONResponse(found)
            response.headers["Cache-Control"] = "no-store"
            return response

        return guarded

    async def lessons(self) -> list[Lesson]:
        ours = await in_thread(built_in_lessons)
        return [each for each in (*ours, *self.own_lessons) if each.choices]

    async def choices(self, _: Request) -> Any:
        return form.choices(await self.lessons())

    async def read_file(self, request: Request) -> Any:
        return await in_thread(form.read, form.Upload.of(await _body(request)))

    async def rooms(self, _: Request) -> Any:
        store = self.hall.store
        return [
            {"code": each.code, "created": each.created, "is_open": each.is_open}
            | {kind: store.count(each.code, kind) for kind in ("joined", "game")}
            for each in store.entries()
        ]

    async def create(self, _: Request) -> Any:
        return self.hall.create()

    async def delete(self, _: Request, code: str) -> None:
        self.hall.delete(code)

    async def view(self, request: Request, code: str) -> Any:
        asked = request.query_params
        activity = _number(asked["activity"]) if "activity" in asked else None
        shown = projector.view(self.hall.live(code), activity, "names" in asked)
        return {"code": code, "is_open": self.hall.entry(code).is_open, **shown}

    async def doors(self, _: Request, code: str) -> Any:
        """Return each address that phones might reach, the likeliest first, with its QR code."""
        secret = f"#{code}.{self.hall.entry(code).password}"
        joins = (f"{address}join" for address in self.addresses.for_phones())
        return [{"url": url, "link": url + secret, "qr": qr_code(url + secret)} for url in joins]

    async def preview(self, request: Request, code: str) -> Any:
        people = len(self.hall.live(code).room.members)
        return await in_thread(form.preview, await _body(request), people)

    async def steer(self, request: Request, code: str) -> None:
        command = Command.of(await _body(request))
        if command.do == "close":
            return self.hall.close(code)
        if command.do != "reopen" and not self.hall.entry(code).is_open:
            raise InputError("This room is closed. Reopen it first.")
        self.hall.reopen(code)  # for another twelve hours
        if command.do != "reopen":
            lessons = await self.lessons() if command.do == "vote" else []
            await Steering(self.hall.live(code), lessons).carry_out(command)
        return None

    def _finished(self, code: str, number: int) -> Play:
        activities = self.hall.live(code).room.activities
        play = activities[number] if number < len(activities) else None
        if not (isinstance(play, Play) and play.is_over and play.rounds):
            raise InputError(
                "Only a game that is over, after one round or more, can be downloaded."
            )
        return play

    async def csv(self, _: Request, code: str, number: int) -> Response:
        play, players = self._finished(code, number), self.hall.live(code).room.players
        table = await in_thread(export.table_of, play, lambda player: players[player].name)
        return Response(await in_thread(files.csv_bytes, table))

    async def saved_run(self, _: Request, code: str, number: int) -> Response:
        """Return a saved run, whose headers tell Watch when the class played and whom to show."""
        play = self._finished(code, number)
        table = await in_thread(replayed, play.setup, play.rounds)
        learner = next((seat for seat, player in enumerate(play.players) if player is None), 0)
        headers = {"X-First-Cycle": str(play.setup["training"] + 1), "X-Learner": str(learner)}
        headers["X-Last-Cycle"] = str(table.model.cycle)
        return Response(await in_thread(saving.to_bytes, table.model), headers=headers)


async def _body(request: Request) -> Any:
    data = b""
    try:
        async for piece in request.stream():
            if len(data := data + piece) > MAX_REQUEST:
                raise InputError("That is too large. A game's or a network's file may have 1 MB.")
        return _JSON.validate_json(data)
    except InputError:
        raise
    except (ValueError, ClientDisconnect):
        raise InputError("The request did not arrive whole. Try again.") from None
