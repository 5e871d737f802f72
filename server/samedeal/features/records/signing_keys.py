"""The key that signs an installation's records. Primary data: nothing can rebuild it."""

import secrets

from samedeal.infra.redis.database import Database, Script
from samedeal.protocol.records import Key
from samedeal.records.signatures import SECRET_BYTES, public_key

SECRET, PUBLIC_KEYS = "sd:{signing}:secret", "sd:{signing}:keys"

_CREATE = Script(__package__, "signing_key")


class SigningKeys:
    """The key is read for each use, so a rotation applies at once in every process."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def secret(self) -> bytes:
        """The key in use, which the first caller creates."""
        stored = await self._database.call("GET", SECRET)
        return bytes.fromhex(stored.decode()) if stored else await self._create(replaces=False)

    async def keys(self) -> list[Key]:
        """The key in use, then the retired ones, newest first."""
        await self.secret()
        stored = await self._database.call("LRANGE", PUBLIC_KEYS, 0, -1)
        return [Key(key.decode(), retired=age > 0) for age, key in enumerate(stored)]

    async def rotate(self) -> None:
        """Retire the key in use, and forget its secret."""
        await self._create(replaces=True)

    async def forget_unused_keys(self) -> None:
        """A rotation that a crash cut short can list a public key without storing its secret."""
        listed = await self._database.call("LRANGE", PUBLIC_KEYS, 0, -1)
        secret = await self._database.call("GET", SECRET)
        in_use = secret and public_key(bytes.fromhex(secret.decode())).encode()
        if in_use in listed:
            for unused in listed[: listed.index(in_use)]:
                await self._database.call("LREM", PUBLIC_KEYS, 1, unused)

    async def _create(self, replaces: bool) -> bytes:
        fresh = secrets.token_bytes(SECRET_BYTES)
        arguments = (fresh.hex(), public_key(fresh), int(replaces))
        stored = await self._database.run(_CREATE, (SECRET, PUBLIC_KEYS), *arguments)
        return bytes.fromhex(stored.decode())
