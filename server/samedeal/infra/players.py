"""Players, their names and their tokens. Only a hash of a token is kept."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from hashlib import sha256

from samedeal.infra.keys import ID_LENGTH, is_id, new_id
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.seats import request_seat_checks
from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import BANNED_NAME, ERASED_NAME, server_bot_name

NAMES, BOTS, BANS, TOKENS = (
    f"sd:{{players}}:{name}" for name in ("names", "bots", "bans", "tokens")
)
MODERATORS, NAME_LOCKS = "sd:{players}:moderators", "sd:{players}:name-locks"
_INSTALLATION = "sd:{players}:installation"

LINK_LIFE_MS = 10 * 60 * 1000

_ADD = Script(__package__, "add_player")
_AUTHENTICATE = Script(__package__, "authenticate")
_NAMES = Script(__package__, "names")
_RENAME = Script(__package__, "rename")
_ERASE = Script(__package__, "erase_player")
_REDEEM = Script(__package__, "redeem_link")


def tokens_of(player_id: str) -> str:
    return f"{TOKENS}:{player_id}"


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


class UnknownToken(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("unknown_token").args)


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.on_barred: list[Callable[[str], Awaitable[None]]] = []

    async def add(self, name: str, bot: bool = False) -> Credentials:
        player = Credentials(new_id(), name, bot, secrets.token_urlsafe(32))
        keys = (NAMES, BOTS, TOKENS, tokens_of(player.id))
        await self._database.run(_ADD, keys, player.id, name, int(bot), token_hash(player.token))
        return player

    async def authenticate(self, token: str) -> Player:
        keys = (TOKENS, NAMES, BOTS, BANS)
        found = await self._database.run(_AUTHENTICATE, keys, token_hash(token))
        if found is None:
            raise UnknownToken
        player_id, name, bot, banned = found
        if banned:
            raise Refusal.of("banned")
        return Player(player_id.decode(), name.decode(), bool(bot))

    async def knows(self, token: str) -> bool:
        return bool(await self._database.call("HEXISTS", TOKENS, token_hash(token)))

    async def installation(self, create: bool) -> str:
        """This installation's id, or "". Only a sign-in creates it, so a new Redis is empty."""
        if create:
            await self._database.call("SET", _INSTALLATION, new_id(), "NX")
        return bytes(await self._database.call("GET", _INSTALLATION) or b"").decode()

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
        keys = (NAMES, TOKENS, tokens_of(player_id), _link_of(player_id))
        await self._database.run(_ERASE, (*keys, BOTS, BANS, MODERATORS, NAME_LOCKS), player_id)
        await self._remove_from_play(player_id)

    async def new_link(self, player_id: str) -> str:
        """A code that can be traded for a token, once. It replaces the player's earlier one."""
        code = player_id + secrets.token_hex(16)
        await self._database.call("SET", _link_of(player_id), token_hash(code), "PX", LINK_LIFE_MS)
        return code

    async def linked(self, code: str) -> Player:
        """The player whose code it is. This does not use up the code."""
        player = await self.find(code[:ID_LENGTH])
        stored = player and await self._database.call("GET", _link_of(player.id))
        if player is None or stored != token_hash(code).encode():
            raise Refusal.of("link_expired")
        return player

    async def redeem_link(self, code: str) -> Credentials:
        player, token = await self.linked(code), secrets.token_urlsafe(32)
        keys = (_link_of(player.id), TOKENS, tokens_of(player.id))
        hashes = (token_hash(code), token_hash(token))
        if not await self._database.run(_REDEEM, keys, player.id, *hashes):
            raise Refusal.of("link_expired")
        return Credentials(player.id, player.name, player.bot, token)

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

    async def _remove_from_play(self, player_id: str) -> None:
        await request_seat_checks(self._database, player_id)
        for handler in self.on_barred:
            await handler(player_id)


def _link_of(player_id: str) -> str:
    return f"sd:{{players}}:link:{player_id}"
