"""Reads request bodies, and bounds the bytes of them that this process holds."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from io import BytesIO

from starlette.requests import ClientDisconnect, Request

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import BODY_BYTES, BODY_S
from samedeal.web.throttle import address_of

MB = 1024 * 1024
_RETRY_MS = 2000


class Budget:
    """Limits the bytes held at once, in total and for each address."""

    def __init__(self, what: str, total: int, share: int | None) -> None:
        self._what = what
        self._total = total
        self._share = share
        self._held = 0
        self._held_for: Counter[str] = Counter()

    @contextmanager
    def reservation(self, address: str) -> Iterator[Callable[[int], None]]:
        """Gives a function that grows the reservation to a size, or raises `Refusal`."""
        reserved = 0

        def grow_to(size: int) -> None:
            nonlocal reserved
            if size > reserved:
                self._take(address, size - reserved)
                reserved = size

        try:
            yield grow_to
        finally:
            self._held -= reserved
            self._held_for[address] -= reserved
            if not self._held_for[address]:
                del self._held_for[address]

    def _take(self, address: str, size: int) -> None:
        if self._share and self._held_for[address] + size > self._share:
            raise Refusal.of(
                "too_many_uploads", mb=self._share // MB, what=self._what, retry_after_ms=_RETRY_MS
            )
        if self._held + size > self._total:
            raise Refusal.of(
                "uploads_busy", mb=self._total // MB, what=self._what, retry_after_ms=_RETRY_MS
            )
        self._held += size
        self._held_for[address] += size


class Bodies:
    """Files have a budget of their own, so that no upload keeps anybody from playing."""

    def __init__(self, rate_limits: bool) -> None:
        self._plain = Budget("requests", 32 * MB, 2 * MB if rate_limits else None)
        self._files = Budget("files", 128 * MB, 48 * MB if rate_limits else None)

    @asynccontextmanager
    async def read(self, request: Request, limit: int) -> AsyncIterator[bytes]:
        """The body, which counts as held until the block ends."""
        declared = int(request.headers.get("content-length", 0))
        if not declared and "transfer-encoding" not in request.headers:
            yield b""
            return
        budget = self._files if limit > BODY_BYTES else self._plain
        with budget.reservation(address_of(request)) as grow_to:

            def make_room(size: int) -> None:
                if size > limit:
                    raise Refusal.of("body_too_large", limit=limit)
                grow_to(size)

            make_room(declared)
            yield await _receive(request, make_room)


async def _receive(request: Request, make_room: Callable[[int], None]) -> bytes:
    # Unlike a bytearray, this becomes bytes without a copy. Closing it frees a refused body.
    with BytesIO() as body:
        try:
            async with asyncio.timeout(BODY_S):
                async for chunk in request.stream():
                    make_room(body.tell() + len(chunk))
                    body.write(chunk)
        except (TimeoutError, ClientDisconnect):
            raise Refusal.of("body_too_slow", seconds=BODY_S) from None
        return body.getvalue()
