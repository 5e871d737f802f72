"""Token buckets."""

from time import monotonic

from msgspec import Struct


class Rate(Struct, frozen=True):
    burst: float
    per_second: float


class TokenBucket:
    __slots__ = ("_at", "_left", "_rate")

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._left = rate.burst
        self._at = monotonic()

    @property
    def untouched(self) -> bool:
        return self._left + (monotonic() - self._at) * self._rate.per_second >= self._rate.burst

    def spend(self, cost: float = 1) -> int:
        """0 if it was allowed; otherwise the milliseconds until it would be."""
        now, rate = monotonic(), self._rate
        self._left = min(rate.burst, self._left + (now - self._at) * rate.per_second)
        self._at = now
        if self._left < cost:
            return int((cost - self._left) / rate.per_second * 1000) + 1
        self._left -= cost
        return 0
