"""Who is waiting for a quick match, and each player's latest one. None of it is worth keeping."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, json

from samedeal.infra.clock import Clock
from samedeal.infra.redis.database import Database, Script

PLACE_KEPT_MS = 60_000
FIRST_GAP, GAP_A_SECOND = 100, 60

_LEASE_MS = 3000
_MATCHES = "sd:{queue}:matches"

_ENTER, _PAIR, _POLL, _COUNT, _RELEASE, _LEAVE = (
    Script(__package__, f"queue_{name}")
    for name in ("enter", "pair", "poll", "count", "release", "leave")
)


class Match(Struct, frozen=True):
    """All that it takes to create the race, so that either player's request can do it."""

    race: str
    seed: str
    game: str
    at: int
    players: tuple[str, ...]


_decode_match = json.Decoder(Match).decode


class Queue:
    """A ticket keeps a player's place. Only while its lease runs can the player be paired.

    `pair` keeps an index of the waiters by rating, so it reads only a player's neighbours.
    """

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def enter(self, game: str, player: str, rating: int) -> int:
        """Returns since when the player has waited."""
        now = self._clock.now()
        return int(
            await self._database.run(_ENTER, _keys(game), player, rating, now, PLACE_KEPT_MS)
        )

    async def pair(
        self, game: str, player: str, race_id: str = "", seed: str = ""
    ) -> Match | Literal["left", "alone", "pairable"]:
        """Renew the lease and look for an opponent. Only with an id and a seed is one taken."""
        terms = (self._clock.now(), _LEASE_MS, FIRST_GAP, GAP_A_SECOND)
        keys = (*_keys(game), _MATCHES)
        match await self._database.run(_PAIR, keys, game, player, race_id, seed, *terms):
            case b"left":
                return "left"
            case b"alone":
                return "alone"
            case b"pairable":
                return "pairable"
            case stored:
                return _decode_match(stored)

    async def poll(self, game: str, players: Sequence[str]) -> list[str]:
        """Renew these players' leases. Returns those for whom `pair` has to be asked instead."""
        keys, now = (_leases(game), _MATCHES), self._clock.now()
        changed = await self._database.run(_POLL, keys, now, _LEASE_MS, *players)
        return [each.decode() for each in changed]

    async def step_away(self, game: str, player: str, grace_ms: int) -> None:
        """Keep the place, but end the lease after `grace_ms`."""
        until = self._clock.now() + grace_ms
        await self._database.call("ZADD", _leases(game), "XX", until, player)

    async def match_of(self, player: str) -> Match | None:
        stored = await self._database.call("HGET", _MATCHES, player)
        return _decode_match(stored) if stored else None

    async def release(self, game: str, player: str, match: Match, keeps_place: bool) -> None:
        """The player is done with this match, and may be paired again."""
        since = "" if keeps_place else self._clock.now()
        await self._database.run(_RELEASE, (_tickets(game), _MATCHES), player, match.race, since)

    async def leave(self, games: Sequence[str], player: str) -> None:
        await self._database.run(_LEAVE, [key for game in games for key in _keys(game)], player)

    async def forget(self, games: Sequence[str], player: str) -> None:
        """Leave, and drop the latest match too. For a player who is erased or banned."""
        await self.leave(games, player)
        await self._database.call("HDEL", _MATCHES, player)

    async def waiting(self, *games: str, besides: str = "") -> Counter[str]:
        """How many wait, for those of the games where anybody does."""
        keys = [_leases(game) for game in games]
        counts = await self._database.run(_COUNT, keys, self._clock.now(), besides)
        return +Counter(dict(zip(games, counts, strict=True)))


def _tickets(game: str) -> str:
    return f"sd:{{queue}}:tickets:{game}"


def _leases(game: str) -> str:
    return f"sd:{{queue}}:leases:{game}"


def _keys(game: str) -> tuple[str, str, str]:
    return _tickets(game), _leases(game), f"sd:{{queue}}:ratings:{game}"
