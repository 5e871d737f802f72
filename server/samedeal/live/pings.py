"""A socket's pings: when the next one is due, and the round trip that their pongs show."""

from secrets import token_bytes
from time import monotonic

_KEEP_ALIVE_EVERY_S = 15
_MEASURE_EVERY_S, _FIRST_SAMPLES_EVERY_S = 5, 0.5
_SAMPLES = 3
_OVERDUE_S = 2


class Pings:
    """The round trip is the least of the last few, since a busy moment on either side only adds."""

    __slots__ = ("_payload", "_samples", "_sent_at", "measuring", "round_trip_ms")

    def __init__(self) -> None:
        self.measuring = False
        self.round_trip_ms: int | None = None
        self._samples: tuple[int, ...] = ()
        self._payload: bytes | None = None
        self._sent_at = 0.0

    @property
    def pause_s(self) -> float:
        """From a pong to the next ping."""
        if not self.measuring:
            return _KEEP_ALIVE_EVERY_S
        return _MEASURE_EVERY_S if len(self._samples) == _SAMPLES else _FIRST_SAMPLES_EVERY_S

    @property
    def current_ms(self) -> int | None:
        """The round trip, unless the line has gone quiet."""
        overdue = self._payload is not None and monotonic() - self._sent_at > _OVERDUE_S
        return None if overdue else self.round_trip_ms

    def send(self) -> bytes:
        """The next ping's payload, which cannot be guessed."""
        self._payload, self._sent_at = token_bytes(4), monotonic()
        return self._payload

    def receive(self, payload: bytes) -> bool:
        """Whether a pong answers the last ping. No other one counts."""
        if payload != self._payload:
            return False
        self._payload = None
        self._samples = (*self._samples, int((monotonic() - self._sent_at) * 1000))[-_SAMPLES:]
        self.round_trip_ms = min(self._samples)
        return True
