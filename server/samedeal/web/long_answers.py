"""Answers that are too long to hold in memory, and so are made while they are sent."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import structlog
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from samedeal.infra.pacer import Pacer
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import BODY_S
from samedeal.web.services import services_of
from samedeal.web.slow_answers import hang_up
from samedeal.web.throttle import Limit

# Compressing this much takes about a millisecond.
_SLICE_BYTES = 64 * 1024


class LongAnswer(Response):
    """A JSON file, made of `parts` no faster than its client reads them.

    A refusal before the first part is answered as any other. A later one cuts the connection.
    """

    def __init__(self, parts: AsyncGenerator[bytes], file_name: str) -> None:
        disposition = {"Content-Disposition": f'attachment; filename="{file_name}"'}
        super().__init__(headers=disposition, media_type="application/json")
        del self.headers["Content-Length"]
        self._parts = parts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        services = services_of(request)
        with services.throttle.socket(request):
            async with services.throttle.slot(request, __name__, Limit.WORK), aclosing(self._parts):
                part = await anext(self._parts)
                head = {"status": self.status_code, "headers": self.raw_headers}
                await send({"type": "http.response.start", **head})
                if request.method == "HEAD":
                    await send({"type": "http.response.body"})
                    return
                gone = asyncio.ensure_future(hang_up(request))
                try:
                    with suppress(TimeoutError):
                        await self._send_all(part, send, services[Pacer], gone)
                except Refusal as refusal:
                    structlog.get_logger().warning("answer_cut_short", problem=refusal.message)
                finally:
                    gone.cancel()

    async def _send_all(
        self, part: bytes, send: Send, pacer: Pacer, gone: asyncio.Future[None]
    ) -> None:
        while part and not gone.done():
            for start in range(0, len(part), _SLICE_BYTES):
                await pacer.wait()
                body = part[start : start + _SLICE_BYTES]
                async with asyncio.timeout(BODY_S):
                    await send({"type": "http.response.body", "body": body, "more_body": True})
            part = await anext(self._parts, b"")
        await send({"type": "http.response.body"})
