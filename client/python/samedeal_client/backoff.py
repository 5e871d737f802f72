"""How long to go on trying, and how long to pause between tries."""

import asyncio
from random import uniform
from time import monotonic

from samedeal_client.errors import ClientError

_FIRST_PAUSE_S = 0.05
_LONGEST_PAUSE_S = 2.0


class Backoff:
    """For one series of failures. Its time limit runs from the first."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._until: float | None = None
        self._pause = _FIRST_PAUSE_S

    async def wait(self, failure: ClientError, at_least: float = 0) -> None:
        """Pause before the next try, or raise `failure` if time has run out."""
        if self._until is None:
            self._until = monotonic() + self._seconds
        if monotonic() + at_least >= self._until:
            raise failure from None
        # Random, so that the clients of a server that restarts do not all come back at once.
        await asyncio.sleep(max(at_least, uniform(self._pause / 2, self._pause)))
        self._pause = min(self._pause * 2, _LONGEST_PAUSE_S)
