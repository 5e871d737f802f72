"""Players: who they are, their names, and whether they are banned."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence

from samedeal.infra.keys import is_id, new_id
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.seats import request_seat_checks
from samedeal.infra.tokens import (
    DEVICE_ID_LENGTH,
    DEVICES,
    TOKENS,
    UNKNOWN_DEVICE,
    device_id,
    link_of,
    token_hash,
    tokens_of,
)
from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import BANNED_NAME, ERASED_NAME, server_bot_name

NAMES, BOTS, BANS = "sd:{players}:names", "sd:{players}:bots", "sd:{players}:bans"
MODERATORS, NAME_LOCKS = "sd:{players}:moderators", "sd:{players}:name-locks"
# Those who may be pruned, by the time of their last use. Nobody who has left it comes back.
GUESTS = "sd:{players}:guests"
# Features write these. They are named here so that an erasure removes everything in one step.
RECOVERY_CODES, RECOVERY_OWNERS = "sd:{players}:recovery-codes", "sd:{players}:recovery-owners"
INVITED = "sd:{players}:invited"
_INSTALLATION = "sd:{players}:installation"

NOTE_USE_EVERY_MS = 60 * 60 * 1000

_ADD = Script(__package__, "add_player")
_AUTHENTICATE = Script(__package__, "authenticate")
_NAMES = Script(__package__, "names")
_RENAME = Script(__package__, "rename")
_ERASE = Script(__package__, "erase_player")


class UnknownToken(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("unknown_token").args)


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.on_barred: list[Callable[[str], Awaitable[None]]] = []

    async def add(
        self,
        name: str,
        bot: bool = False,
        *,
        device: str = UNKNOWN_DEVICE,
        prunable: bool = False,
    ) -> Credentials:
        player = Credentials(new_id(), name, bot, secrets.token_urlsafe(32))
        keys = (NAMES, BOTS, TOKENS, tokens_of(player.id), DEVICES, GUESTS)
        hashed = token_hash(player.token)
        token = (hashed, device_id(hashed), device)
        await self._database.run(_ADD, keys, player.id, name, int(bot), *token, int(prunable))
        return player

    async def holder(self, hashed_token: str, device: str, acting: bool) -> Player:
        """A player who is `acting` may be about to enter a log, and so is never pruned."""
        keys = (TOKENS, NAMES, BOTS, BANS, DEVICES, GUESTS)
        token = (hashed_token, device_id(hashed_token), device)
        found = await self._database.run(
            _AUTHENTICATE, keys, *token, int(acting), NOTE_USE_EVERY_MS
        )
        if found is None:
            raise UnknownToken
        player_id, name, bot, banned = found
        if banned:
            raise Refusal.of("banned")
        return Player(player_id.decode(), name.decode(), bool(bot))

    async def knows(self, token: str) -> bool:
        return bool(await self._database.call("HEXISTS", TOKENS, token_hash(token)))

    async def refused_tokens(self, hashed_tokens: Sequence[str]) -> list[str]:
        """Those that have been signed out, or whose players are banned or erased."""
        holders = await self._database.call("HMGET", TOKENS, *hashed_tokens)
        bans = await self._database.call("SMISMEMBER", BANS, *(each or "" for each in holders))
        states = zip(hashed_tokens, holders, bans, strict=True)
        return [each for each, holder, banned in states if banned or not holder]

    async def installation(self, create: bool) -> str:
        """This installation's id, or "". Only a sign-in creates it, so a new Redis is empty."""
        found = await self._database.call("GET", _INSTALLATION)
        # A full Redis refuses SET even where the key exists.
        if create and not found:
            await self._database.call("SET", _INSTALLATION, new_id(), "NX")
            found = await self._database.call("GET", _INSTALLATION)
        return bytes(found or b"").decode()

    async def rename(self, player_id: str, name: str) -> None:
        """A player's own change. Raises `Refusal` while their name is locked."""
        if not await self._database.run(_RENAME, (NAMES, NAME_LOCKS), player_id, name, 0):
            raise Refusal.of("name_locked")

    async def rename_and_lock(self, player_id: str, name: str) -> None:
        await self._database.run(_RENAME, (NAMES, NAME_LOCKS), player_id, name, 1)

    async def unlock_name(self, player_id: str) -> None:
        await self._database.call("SREM", NAME_LOCKS, player_id)

    async def is_moderator(self, player_id: str) -> bool:
        return bool(await self._database.call("SISMEMBER", MODERATORS, player_id))

    async def set_banned(self, player_id: str, banned: bool) -> None:
        await self._database.call("SADD" if banned else "SREM", BANS, player_id)
        if banned:
            await self._remove_from_play(player_id)

    async def erase(self, player_id: str) -> None:
        """Removes the name and tokens. Only the id remains, in the logs of the player's races."""
        await self._erase(player_id)
        await self._remove_from_play(player_id)

    async def prune(self, player_id: str, unused_since: int) -> bool:
        """Erases a guest, unless they have been back since that time or have anything to keep."""
        return await self._erase(player_id, unused_since)

    async def find(self, player_id: str, even_banned: bool = False) -> Player | None:
        """None for an unknown player. The id may be any text."""
        name = await self._database.call("HGET", NAMES, player_id) if is_id(player_id) else None
        if not name or (not even_banned and await self.barred([player_id])):
            return None
        bot = await self._database.call("SISMEMBER", BOTS, player_id)
        return Player(player_id, name.decode(), bool(bot))

    async def everyone(self) -> AsyncIterator[tuple[str, str]]:
        """Each player's id and name, at least once."""
        cursor = None
        while cursor != b"0":
            cursor, found = await self._database.call("HSCAN", NAMES, cursor or 0, "COUNT", 1000)
            for player_id, name in zip(found[::2], found[1::2], strict=True):
                yield player_id.decode(), name.decode()

    async def names(self, player_ids: Collection[str]) -> dict[str, str]:
        """The names to show. A banned player's is not among them."""
        if not player_ids:
            return {}
        names = await self._database.run(_NAMES, (NAMES, BANS), BANNED_NAME, *player_ids)
        return {
            player_id: name.decode() if name else server_bot_name(player_id) or ERASED_NAME
            for player_id, name in zip(player_ids, names, strict=True)
        }

    async def barred(self, player_ids: Collection[str]) -> set[str]:
        """Those of the players who have been banned or erased."""
        names, bans = await asyncio.gather(
            self._database.call("HMGET", NAMES, *player_ids),
            self._database.call("SMISMEMBER", BANS, *player_ids),
        )
        states = zip(player_ids, names, bans, strict=True)
        return {each for each, name, ban in states if ban or not (name or server_bot_name(each))}

    async def _erase(self, player_id: str, *condition: int) -> bool:
        keys = (
            *(NAMES, TOKENS, tokens_of(player_id), link_of(player_id), DEVICES, GUESTS),
            *(RECOVERY_CODES, RECOVERY_OWNERS, INVITED, BOTS, BANS, MODERATORS, NAME_LOCKS),
        )
        return bool(await self._database.run(_ERASE, keys, player_id, DEVICE_ID_LENGTH, *condition))

    async def _remove_from_play(self, player_id: str) -> None:
        await request_seat_checks(self._database, player_id)
        for handler in self.on_barred:
            await handler(player_id)
