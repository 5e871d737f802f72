"""Stores who waits for a quick match, and each player's latest match. It is all short-lived."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, json

from samedeal.infra.clock import Clock
from samedeal.infra.redis.database import Database, Script
from samedeal.rules.games import GAMES

PLACE_KEPT_MS = 60_000
FIRST_GAP, GAP_A_SECOND = 100, 60

_LEASE_MS = 3000
_MATCHES = "sd:{queue}:matches"

_ENTER, _PAIR, _POLL, _COUNT, _RELEASE, _LEAVE = (
    Script(__package__, f"queue_{name}")
    for name in ("enter", "pair", "poll", "count", "release", "leave")
)


class Match(Struct, frozen=True):
    """Has all that is needed to create the race, so that either player's request can do it."""

    race: str
    seed: str
    game: str
    at: int
    players: tuple[str, ...]


_decode_match = json.Decoder(Match).decode


class Queue:
    """A ticket keeps a player's place. A player can be paired only while their lease lasts.

    `pair` keeps an index of the waiters by rating, so it reads only a player's neighbours.
    """

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def enter(self, game: str, player: str, rating: int) -> int:
        """Adds the player. Returns the time at which they began to wait."""
        now = self._clock.now()
        return int(
            await self._database.run(_ENTER, _keys(game), player, rating, now, PLACE_KEPT_MS)
        )

    async def pair(self, game: str, player: str, race_id: str = "", seed: str = "") -> Match | str:
        """Renews the lease and looks for an opponent. A match needs an id and a seed."""
        terms = (self._clock.now(), _LEASE_MS, FIRST_GAP, GAP_A_SECOND)
        keys = (*_keys(game), _MATCHES)
        reply: bytes = await self._database.run(_PAIR, keys, game, player, race_id, seed, *terms)
        return reply.decode() if reply in (b"left", b"alone", b"pairable") else _decode_match(reply)

    async def poll(self, game: str, players: Sequence[str]) -> list[str]:
        """Renews these players' leases. Returns those who have left, been matched or lapsed."""
        keys, now = (_leases(game), _MATCHES), self._clock.now()
        changed = await self._database.run(_POLL, keys, now, _LEASE_MS, *players)
        return [each.decode() for each in changed]

    async def end_lease(self, game: str, player: str, grace_ms: int) -> None:
        """Ends the lease after `grace_ms`. The player keeps their place."""
        until = self._clock.now() + grace_ms
        await self._database.call("ZADD", _leases(game), "XX", until, player)

    async def match_of(self, player: str) -> Match | None:
        stored = await self._database.call("HGET", _MATCHES, player)
        return _decode_match(stored) if stored else None

    async def release(self, game: str, player: str, match: Match, keeps_place: bool) -> None:
        """Drops the player's match, so that they can be paired again."""
        since = "" if keeps_place else self._clock.now()
        await self._database.run(_RELEASE, (_tickets(game), _MATCHES), player, match.race, since)

    async def leave(self, player: str) -> None:
        await self._database.run(_LEAVE, [key for game in GAMES for key in _keys(game)], player)

    async def forget(self, player: str) -> None:
        """Removes the player from the queue and drops their latest match."""
        await self.leave(player)
        await self._database.call("HDEL", _MATCHES, player)

    async def waiting(self, *games: str, besides: str = "") -> Counter[str]:
        """The number of waiting players for each game that has any."""
        keys = [_leases(game) for game in games]
        counts = await self._database.run(_COUNT, keys, self._clock.now(), besides)
        return +Counter(dict(zip(games, counts, strict=True)))


def _tickets(game: str) -> str:
    return f"sd:{{queue}}:tickets:{game}"


def _leases(game: str) -> str:
    return f"sd:{{queue}}:leases:{game}"


def _keys(game: str) -> tuple[str, str, str]:
    return _tickets(game), _leases(game), f"sd:{{queue}}:ratings:{game}"
