"""Lets many busy tasks share the event loop without holding up live races."""

import asyncio


class Turns:
    """Resumes one waiting task for each pass of the loop, in order.

    With `asyncio.sleep(0)` alone, every busy task would run in every pass.
    """

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        async with self._lock:
            await asyncio.sleep(0)
