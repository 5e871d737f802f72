"""Answers the requests that are still open when the server stops."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samedeal.protocol.errors import Refusal
from samedeal.web.answers import refusal_answer


class RefuseOnShutdown:
    """uvicorn would cancel them, answer 500 and log a traceback. A 503 says to ask again."""

    def __init__(self, app: ASGIApp, stopping: asyncio.Event) -> None:
        self._app = app
        self._stopping = stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unanswered = scope["type"] == "http"

        async def answer(message: Message) -> None:
            nonlocal unanswered
            unanswered = False
            await send(message)

        try:
            await self._app(scope, receive, answer if unanswered else send)
        except asyncio.CancelledError:
            if not self._stopping.is_set():
                raise
            if unanswered:
                refusal = Refusal.of("stopped_mid_request", retry_after_ms=500)
                await refusal_answer(refusal)(scope, receive, send)
