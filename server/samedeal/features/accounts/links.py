"""One-time links that make another device the same player."""

import secrets

from samedeal.features.accounts.devices import Devices
from samedeal.features.accounts.wire import DeviceLink
from samedeal.infra.clock import DAY_MS, Clock
from samedeal.infra.keys import ID_LENGTH
from samedeal.infra.players import Players
from samedeal.infra.redis.database import Database
from samedeal.infra.tokens import link_of, token_hash
from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.errors import Refusal

LINK_LIFE_MS = 10 * 60 * 1000
# A moderator's link may go by mail, and be read after a weekend.
MAILED_LINK_LIFE_MS = 3 * DAY_MS


class DeviceLinks:
    def __init__(self, database: Database, clock: Clock, players: Players) -> None:
        self._database = database
        self._clock = clock
        self._players = players

    async def make(self, player_id: str, origin: str, life_ms: int = LINK_LIFE_MS) -> DeviceLink:
        """It replaces the player's earlier one."""
        code = player_id + secrets.token_hex(16)
        await self._database.call("SET", link_of(player_id), token_hash(code), "PX", life_ms)
        return DeviceLink(code, f"{origin}/link/{code}", self._clock.now() + life_ms)

    async def owner(self, code: str) -> Player:
        """This does not use up the code."""
        player = await self._players.find(code[:ID_LENGTH])
        stored = player and await self._database.call("GET", link_of(player.id))
        if player is None or stored != token_hash(code).encode():
            raise Refusal.of("link_expired")
        return player

    async def redeem(self, code: str, label: str) -> Credentials:
        player = await self.owner(code)
        credentials = await Devices(self._database).add(player, label, token_hash(code))
        if credentials is None:
            raise Refusal.of("link_expired")
        return credentials
