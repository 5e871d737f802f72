"""Recovery codes, which sign a player in when no device is left. Only a hash of one is kept."""

import secrets
import unicodedata
from textwrap import wrap

from samedeal.features.accounts.devices import Devices
from samedeal.infra.clock import Clock
from samedeal.infra.players import NAMES, RECOVERY_CODES, RECOVERY_OWNERS, Players, UnknownToken
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.tokens import token_hash
from samedeal.protocol.api import Credentials
from samedeal.protocol.errors import Refusal

# 95 bits. No code holds the letters that handwriting confuses, so each is read as its double.
_ALPHABET, _LENGTH, _GROUP = "0123456789ACDEFHJKMNPRTVWXY", 20, 4
_LOOK_ALIKES = str.maketrans("OQILZSGBU", "00112568V")

_REPLACE = Script(__package__, "replace_recovery_code")


def plain_code(typed: str) -> str:
    """Without what does not matter: case, spaces, dashes and look-alikes."""
    letters = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
    return "".join(filter(str.isalnum, letters))


class RecoveryCodes:
    def __init__(self, database: Database, clock: Clock, players: Players) -> None:
        self._database = database
        self._clock = clock
        self._players = players

    async def make(self, player_id: str) -> str:
        """It replaces the player's earlier one."""
        code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
        keys = (NAMES, RECOVERY_CODES, RECOVERY_OWNERS)
        if not await self._database.run(
            _REPLACE, keys, player_id, token_hash(code), self._clock.now()
        ):
            raise UnknownToken
        return "-".join(wrap(code, _GROUP))

    async def made_at(self, player_id: str) -> int | None:
        stored = await self._database.call("HGET", RECOVERY_CODES, player_id)
        return int(stored.split()[1]) if stored else None

    async def redeem(self, typed: str, label: str) -> Credentials:
        """The code stays good, since whoever needs it once may need it again."""
        code = plain_code(typed)
        if len(code) != _LENGTH:
            raise Refusal.of("not_a_recovery_code", length=_LENGTH, found=len(code))
        owner = await self._database.call("HGET", RECOVERY_OWNERS, token_hash(code))
        if owner and (player := await self._players.find(owner.decode(), even_banned=True)):
            if await self._players.barred([player.id]):
                raise Refusal.of("banned")
            if credentials := await Devices(self._database).add(player, label):
                return credentials
        raise Refusal.of("wrong_recovery_code")
