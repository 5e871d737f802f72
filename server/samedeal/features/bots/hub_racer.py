"""A seat that a bot plays from inside the server, by commands to the hub."""

import asyncio

from samedeal.live.hub import Hub
from samedeal.players.stock import as_known
from samedeal.protocol.to_server import Finish, Numbered, Play, Stop
from samedeal.race.state import Race
from samedeal.race.views import Context, race_view
from samedeal.rules.moves import Move


class HubRacer:
    """It keeps only what the seat's racer may see, and never the `Race` with its hidden cards.

    Call `refresh` first. Its methods raise `Refusal`.
    """

    def __init__(self, hub: Hub, race_id: str, player: str) -> None:
        self._hub = hub
        self._race_id = race_id
        self._player = player

    @property
    def racing(self) -> bool:
        return self.seat.status == "racing"

    async def refresh(self, after_s: float = 0) -> None:
        await asyncio.sleep(after_s)
        self._update(await self._hub.race(self._race_id))

    async def started(self) -> None:
        while self.race.status == "countdown" and self.race.starts_at:
            await self.refresh((self.race.starts_at - self._hub.store.clock.now() + 1) / 1000)

    async def play(self, move: Move) -> None:
        await self._send(Play(self.seat.moves + 1, str(move)))

    async def finish(self) -> None:
        await self._send(Finish(self.seat.moves + 1))

    async def stop(self) -> None:
        await self._send(Stop(self.seat.moves + 1))

    async def _send(self, command: Numbered) -> None:
        self._update(await self._hub.command(self._race_id, self._player, command))

    def _update(self, race: Race) -> None:
        # A bot has no use for names, which would cost a read.
        names, number = dict.fromkeys(race.named, ""), race.seat_of[self._player]
        context = Context(self._race_id, names, self._hub.store.clock.now())
        self.race = race_view(race, self._player, context)
        self.seat = next(each for each in self.race.seats if each.seat == number)
        if race.dealt_out:
            self.table = as_known(race.seats[number].table)
