"""A player's devices: one for each token, and one for each stream overlay's key."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from samedeal.infra.players import NAMES, UnknownToken
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.tokens import (
    DEVICE_ID_LENGTH,
    DEVICES,
    TOKENS,
    UNKNOWN_DEVICE,
    device_id,
    link_of,
    overlay_hash,
    token_hash,
    tokens_of,
)
from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.errors import Refusal
from samedeal.web import overlay_keys

MOST_DEVICES = 30

_ADD = Script(__package__, "add_device")
_SIGN_OUT = Script(__package__, "sign_out")


class StoredDevice(NamedTuple):
    """A time is 0 where it is not known."""

    hashed_token: str
    label: str
    added_at: int
    used_at: int

    @property
    def is_overlay(self) -> bool:
        return self.label == overlay_keys.LABEL


class Devices:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, player_id: str) -> list[StoredDevice]:
        """The one used last comes first."""
        hashes = [
            each.decode() for each in await self._database.call("SMEMBERS", tokens_of(player_id))
        ]
        notes = hashes and await self._database.call("HMGET", DEVICES, *map(device_id, hashes))
        devices = map(_stored, hashes, notes)
        return sorted(devices, key=lambda each: (each.used_at, each.added_at, each), reverse=True)

    async def add(self, player: Player, label: str, link_hash: str = "") -> Credentials | None:
        """None if the player is gone, or if their link no longer has this hash.

        At the limit, the device that was used longest ago is signed out. Refusing would lock out
        somebody who has lost them all.
        """
        token = secrets.token_urlsafe(32)
        if not await self._add(player.id, token_hash(token), label, link_hash):
            return None
        others = [each.hashed_token for each in await self.of(player.id)]
        others = [each for each in others if each != token_hash(token)]
        if displaced := others[MOST_DEVICES - 1 :]:
            await self.sign_out(player.id, displaced)
        return Credentials(player.id, player.name, player.bot, token)

    async def overlay_key(self, player_id: str, earlier: str) -> str:
        """The `earlier` key if it is still this player's, or else a new one."""
        hashes = [each.hashed_token for each in await self.of(player_id)]
        if overlay_hash(earlier) in hashes:
            return earlier
        if len(hashes) >= MOST_DEVICES:
            raise Refusal.of("too_many_devices", limit=MOST_DEVICES)
        key = secrets.token_hex(16)
        if not await self._add(player_id, overlay_hash(key), overlay_keys.LABEL):
            raise UnknownToken
        return key

    async def sign_out(self, player_id: str, hashed_tokens: Collection[str]) -> None:
        keys = (TOKENS, tokens_of(player_id), DEVICES, link_of(player_id))
        await self._database.run(_SIGN_OUT, keys, DEVICE_ID_LENGTH, *hashed_tokens)

    async def _add(self, player_id: str, hashed: str, label: str, link_hash: str = "") -> bool:
        keys = (NAMES, TOKENS, tokens_of(player_id), DEVICES, link_of(player_id))
        token = (hashed, device_id(hashed), label)
        return bool(await self._database.run(_ADD, keys, player_id, *token, link_hash))


def _stored(hashed_token: str, note: bytes | None) -> StoredDevice:
    if note is None:
        return StoredDevice(hashed_token, UNKNOWN_DEVICE, 0, 0)
    added_at, used_at, label = note.decode().split(" ", 2)
    return StoredDevice(hashed_token, label, int(added_at), int(used_at))
