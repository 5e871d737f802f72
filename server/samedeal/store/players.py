"""Players, their names and their tokens. Only a hash of a token is kept."""

import secrets
from collections.abc import Collection
from hashlib import sha256

from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.errors import Refusal
from samedeal.store.database import Database, Script
from samedeal.store.keys import new_id

ERASED_NAME = "Former player"

NAMES, BOTS, BANS, TOKENS = (
    f"sd:{{players}}:{name}" for name in ("names", "bots", "bans", "tokens")
)

_ADD, _AUTHENTICATE, _RENAME = Script("add_player"), Script("authenticate"), Script("rename")


def tokens_of(player_id: str) -> str:
    return f"{TOKENS}:{player_id}"


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, name: str, bot: bool = False) -> Credentials:
        player = Credentials(new_id(), name, bot, secrets.token_urlsafe(32))
        keys = (NAMES, BOTS, TOKENS, tokens_of(player.id))
        await self._database.run(_ADD, keys, player.id, name, int(bot), token_hash(player.token))
        return player

    async def authenticate(self, token: str) -> Player:
        keys = (TOKENS, NAMES, BOTS, BANS)
        found = await self._database.run(_AUTHENTICATE, keys, token_hash(token))
        if found is None:
            raise Refusal("unauthorized", "This server does not know that token.")
        player_id, name, bot, banned = found
        if banned:
            raise Refusal("banned", "The host has banned this player.")
        return Player(player_id.decode(), name.decode(), bool(bot))

    async def rename(self, player_id: str, name: str) -> None:
        await self._database.run(_RENAME, (NAMES,), player_id, name)

    async def names(self, player_ids: Collection[str]) -> dict[str, str]:
        names = await self._database.call("HMGET", NAMES, *player_ids) if player_ids else []
        return {
            player_id: name.decode() if name else ERASED_NAME
            for player_id, name in zip(player_ids, names, strict=True)
        }

    async def barred(self, player_ids: Collection[str]) -> set[str]:
        """Those of the players who have been banned or erased."""
        names = await self._database.call("HMGET", NAMES, *player_ids)
        bans = await self._database.call("SMISMEMBER", BANS, *player_ids)
        states = zip(player_ids, names, bans, strict=True)
        return {player_id for player_id, name, banned in states if banned or not name}
