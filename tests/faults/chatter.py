"""A spectator who tries to pass on cards while a race runs."""

import asyncio

from tests.faults.tabs import Tab

SPOILER = "Spoiler for "

_LINES = 3
_PAUSE_S = 0.15


class Chatter:
    """It sends each line once. A line that came back is `acknowledged`, and must never be lost."""

    def __init__(self, crowd, race, player):
        self.tab = Tab(crowd, race, player, self._hear)
        self.acknowledged = set()
        self._crowd = crowd
        self._prefix = SPOILER + race.id

    async def talk(self):
        sent = 0
        while sent < _LINES and not self.tab.over:
            # Only a viewer who has seen the cards has anything to give away.
            if self.tab.boards:
                sent += 1
                await self.tab.send({"type": "chat", "text": f"{self._prefix}: {sent}"})
            await asyncio.sleep(_PAUSE_S)

    def _hear(self, message):
        if message["type"] == "chat" and message["text"].startswith(self._prefix):
            self._crowd.tally["lines"] += 1
            self.acknowledged.add(message["text"])
