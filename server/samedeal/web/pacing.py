"""HTTP connections take turns at being read, so that moves go between a crowd's requests."""

from samedeal.hub.turns import Pacer
from samedeal.web.http import HttpProtocol

_LARGE_READ_BYTES = 16 * 1024


class PacedHttpProtocol(HttpProtocol):
    _pacer = Pacer()
    _unparsed = b""
    _held_back = False

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        if not self._unparsed:
            self._pacer.call_soon(self._take_turn)
        self._unparsed += data
        # Otherwise the loop would read megabytes from this one connection in an iteration.
        if len(self._unparsed) >= _LARGE_READ_BYTES:
            self._held_back = True
            self.flow.pause_reading()

    def eof_received(self) -> bool:  # type: ignore[override]
        """Closing takes its turn too, after what was sent. True keeps it open until then."""
        self._pacer.call_soon(self.transport.close)
        return True

    def _take_turn(self) -> None:
        data, self._unparsed = self._unparsed, b""
        if data and not self.transport.is_closing():
            if self._held_back:
                self._held_back = False
                self.flow.resume_reading()
            super().data_received(data)
