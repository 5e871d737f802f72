"""Answers that may take minutes, such as a race whose deal has yet to be found."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec import json
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from samedeal.protocol.errors import Refusal
from samedeal.web.answers import json_answer
from samedeal.web.services import services_of

# Proxies and clients give up on a connection that stays silent, commonly after 30 s or more.
SILENCE_S = 20

_UNBUFFERED_JSON = [
    (b"content-type", b"application/json"),
    (b"content-encoding", b"identity"),
    (b"x-accel-buffering", b"no"),
]


class SlowAnswer(Response):
    """The JSON of what `work` returns. The work is cancelled if the client hangs up.

    A long wait is filled with the blank lines that JSON allows before a value. The status has been
    sent by then, so a refusal after that can only cut the connection.
    """

    def __init__(self, work: Callable[[], Awaitable[object]], status: int) -> None:
        super().__init__(status_code=status)
        self._work = work
        self._begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        with services_of(request).throttle.socket(request):
            work = asyncio.ensure_future(self._work())
            tasks = [work, asyncio.ensure_future(hang_up(request))]
            try:
                while not await _any_ends(tasks):
                    await self._send(send, b"\n", more=True)
            finally:
                for task in tasks:
                    task.cancel()
        if not work.done():
            return
        if self._begun:
            with suppress(Refusal):
                await self._send(send, json.encode(work.result()), more=False)
        else:
            await json_answer(work.result(), self.status_code)(scope, receive, send)

    async def _send(self, send: Send, body: bytes, more: bool) -> None:
        if not self._begun:
            self._begun = True
            head = {"status": self.status_code, "headers": list(_UNBUFFERED_JSON)}
            await send({"type": "http.response.start", **head})
        await send({"type": "http.response.body", "body": body, "more_body": more})


async def hang_up(request: Request) -> None:
    """Returns when the client has gone. The request's body must have been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _any_ends(tasks: list[asyncio.Task[object]]) -> bool:
    ended, _ = await asyncio.wait(tasks, timeout=SILENCE_S, return_when=asyncio.FIRST_COMPLETED)
    return bool(ended)
