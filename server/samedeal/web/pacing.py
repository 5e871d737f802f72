"""HTTP connections take turns at being parsed, so that moves go between a crowd's requests."""

import asyncio
from typing import Any

from uvicorn.protocols.http.flow_control import FlowControl

from samedeal.infra.pacer import Pacer
from samedeal.web.http import HttpProtocol

# At worst, as a body in chunks of one byte, this takes a few milliseconds.
_BYTES_A_TURN = 32 * 1024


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
            self._pacer.call_soon(self._take_turn)
        self.flow.unparsed += data
        if len(self.flow.unparsed) > _BYTES_A_TURN:
            self.flow.pause_reading()

    def eof_received(self) -> bool:  # type: ignore[override]
        """Closing takes its turn too, after what was sent. True keeps it open until then."""
        self._ended = True
        if not self.flow.unparsed:
            self._pacer.call_soon(self._take_turn)
        return True

    def _take_turn(self) -> None:
        unparsed = self.flow.unparsed
        if not unparsed or self.transport.is_closing():
            self.transport.close()
            return
        data = bytes(unparsed[:_BYTES_A_TURN])
        del unparsed[:_BYTES_A_TURN]
        if unparsed or self._ended:
            self._pacer.call_soon(self._take_turn)
        else:
            self.flow.resume_reading()
        super().data_received(data)
