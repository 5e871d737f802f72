"""uvicorn's httptools protocol, with limits on a request's head and on protocol upgrades.

None of this can be middleware, which sees a request only once its whole head is in memory.
"""

import asyncio

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import HEAD_S, HEADER_BYTES, HEADERS, PIPELINED_REQUESTS, URL_BYTES
from samedeal.web.answers import refusal_answer

# Closing with input unread resets the connection, and the client would never see the refusal.
_LINGER_S = 5
_HEADER_PUNCTUATION = len(b": \r\n")

_LARGE_HEADERS = Refusal.of("headers_too_large", limit=HEADER_BYTES)


class _BadRequest(Exception):
    def __init__(self, status: int, refusal: Refusal) -> None:
        self.status = status
        self.refusal = refusal


class HttpProtocol(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None
    _in_head = False
    _parsing_over = False
    _header_bytes = 0
    # Bytes read since the last whole head or body chunk. The parser buffers unfinished headers.
    _pending_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_in(HEAD_S)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._parsing_over:
            return
        self._unset_keepalive_if_required()
        self._pending_bytes += len(data)
        try:
            while data:
                data = self._parse(data)
        except HttpParserError as error:
            # The parser wraps whatever a callback raises.
            if isinstance(error.__context__, _BadRequest):
                self._refuse(error.__context__)
            else:
                self.logger.warning("Invalid HTTP request received.")
                self._refuse(_BadRequest(400, Refusal.of("malformed_request")))
        else:
            if self._pending_bytes > URL_BYTES + HEADER_BYTES:
                self._refuse(_BadRequest(431, _LARGE_HEADERS))

    def on_message_begin(self) -> None:
        if len(self.pipeline) >= PIPELINED_REQUESTS:
            raise _BadRequest(429, Refusal.of("too_many_pipelined"))
        self._in_head, self._header_bytes = True, 0
        super().on_message_begin()

    def on_url(self, url: bytes) -> None:
        super().on_url(url)
        if len(self.url) > URL_BYTES:
            raise _BadRequest(414, Refusal.of("address_too_long", limit=URL_BYTES))

    def on_header(self, name: bytes, value: bytes) -> None:
        self._header_bytes += len(name) + len(value) + _HEADER_PUNCTUATION
        if self._header_bytes > HEADER_BYTES:
            raise _BadRequest(431, _LARGE_HEADERS)
        # A chunked body's trailers come here too, and must not pass for headers.
        if self._in_head:
            super().on_header(name, value)
        if len(self.headers) > HEADERS:
            raise _BadRequest(431, Refusal.of("too_many_headers", limit=HEADERS))

    def on_headers_complete(self) -> None:
        if self.parser.get_method() == b"CONNECT":
            raise _BadRequest(400, Refusal.of("not_a_proxy"))
        self._in_head, self._pending_bytes = False, 0
        self._cancel_timer()
        if not self._declines_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._declines_upgrade():
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete and not self.transport.is_closing():
            self._close_in(HEAD_S)

    def _parse(self, data: bytes) -> bytes:
        """Returns what is still to be parsed."""
        try:
            self.parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            if self._declines_upgrade():
                # The parser skips the body of any upgrade, so parse it again without Upgrade.
                head, self.parser = self._head_without_upgrade(), HttpRequestParser(self)
                return head + data[upgrade.args[0] :]
            self.handle_websocket_upgrade()
            # The parser refers back to this object, so both would outlive the handshake.
            self._parsing_over = True
            del self.parser
        return b""

    def _declines_upgrade(self) -> bool:
        return self.parser.should_upgrade() and not self._should_upgrade()

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        start = b"%b %b HTTP/%b\r\n" % (self.parser.get_method(), self.url, version)
        return start + _lines([each for each in self.headers if each[0] != b"upgrade"])

    def _refuse(self, bad: _BadRequest) -> None:
        self._parsing_over, self._in_head = True, False
        unanswered = self.cycle is not None and not self.cycle.response_complete
        if unanswered and not self.cycle.more_body:
            # Earlier requests are whole, so they get their answers, and the last one closes.
            self.cycle.keep_alive = False
            return
        answer = refusal_answer(bad.refusal)
        headers = [*self.server_state.default_headers, *answer.raw_headers]
        head = STATUS_LINE[bad.status] + _lines([*headers, (b"connection", b"close")])
        self.transport.write(head + answer.body)
        if unanswered:
            self.transport.close()
        else:
            self.transport.write_eof()
            self._close_in(_LINGER_S)

    def _close_in(self, seconds: float) -> None:
        self._cancel_timer()
        self._timer = self.loop.call_later(seconds, self._time_out)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _time_out(self) -> None:
        if self._in_head and not self.transport.is_closing():
            self._refuse(_BadRequest(408, Refusal.of("head_too_slow", seconds=HEAD_S)))
        else:
            self.transport.close()


def _lines(headers: list[tuple[bytes, bytes]]) -> bytes:
    return b"".join(b"%b: %b\r\n" % each for each in headers) + b"\r\n"
