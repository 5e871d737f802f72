"""Parses HTTP requests a few at a time, so that moves are not held up by a burst of them."""

import asyncio
from typing import Any

from uvicorn.protocols.http.flow_control import FlowControl

from samedeal.infra.pacer import Pacer
from samedeal.web.http import HttpProtocol

# At worst, as a body in chunks of one byte, this takes a few milliseconds.
_BYTES_A_STEP = 32 * 1024


class _BufferedFlow(FlowControl):
    """Reading resumes only once all that was read has been parsed."""

    def __init__(self, transport: asyncio.Transport) -> None:
        super().__init__(transport)
        self.unparsed = bytearray()

    def resume_reading(self) -> None:
        if not self.unparsed:
            super().resume_reading()


class PacedHttpProtocol(HttpProtocol):
    flow: _BufferedFlow

    def __init__(self, pacer: Pacer, **options: Any) -> None:
        super().__init__(**options)
        self._pacer = pacer
        self._ended = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _BufferedFlow(transport)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        if not self.flow.unparsed:
            self._pacer.call_soon(self._parse_next)
        self.flow.unparsed += data
        if len(self.flow.unparsed) > _BYTES_A_STEP:
            self.flow.pause_reading()

    def eof_received(self) -> bool:  # type: ignore[override]
        """Closes only after the buffered input is parsed. True keeps it open until then."""
        self._ended = True
        if not self.flow.unparsed:
            self._pacer.call_soon(self._parse_next)
        return True

    def _parse_next(self) -> None:
        unparsed = self.flow.unparsed
        if not unparsed or self.transport.is_closing():
            self.transport.close()
            return
        data = bytes(unparsed[:_BYTES_A_STEP])
        del unparsed[:_BYTES_A_STEP]
        if unparsed or self._ended:
            self._pacer.call_soon(self._parse_next)
        else:
            self.flow.resume_reading()
        super().data_received(data)
