"""Stores who waits for a quick match, each player's latest match, and their recent conduct."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, json

from samedeal.features.matchmaking.conduct import Conduct
from samedeal.infra.clock import DAY_MS, Clock
from samedeal.infra.redis.database import Database, Script
from samedeal.rules.games import GAMES

PLACE_KEPT_MS = 60_000
# By then any strike that a match could earn has worn off.
MATCH_KEPT_MS = DAY_MS
FIRST_GAP, GAP_A_SECOND = 100, 60

_LEASE_MS = 3000
_MATCHES, _STRIKES, _WAITS, _APART = (
    f"sd:{{queue}}:{name}" for name in ("matches", "strikes", "waits", "apart")
)

_ENTER, _PAIR, _POLL, _COUNT, _RELEASE, _LEAVE, _FORGET = (
    Script(__package__, f"queue_{name}")
    for name in ("enter", "pair", "poll", "count", "release", "leave", "forget")
)


class Match(Struct, frozen=True):
    """Has all that is needed to create the race, so that either player's request can do it."""

    race: str
    seed: str
    game: str
    at: int
    players: tuple[str, ...]


class Release(Struct, frozen=True):
    """What follows from a player's match. They do not meet `rival` before `apart_until`."""

    conduct: Conduct
    keeps_place: bool = False
    rival: str = ""
    apart_until: int = 0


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
        keys, terms = (*_keys(game), _MATCHES), (self._clock.now(), PLACE_KEPT_MS, MATCH_KEPT_MS)
        return int(await self._database.run(_ENTER, keys, player, rating, *terms))

    async def pair(self, game: str, player: str, race_id: str = "", seed: str = "") -> Match | str:
        """Renews the lease and looks for an opponent. A match needs an id and a seed."""
        reply = await self._run_pair(game, player, race_id, seed, _LEASE_MS)
        return _decode_match(reply) if reply.startswith(b"{") else reply.decode()

    async def lacks_only_a_deal(self, game: str, player: str) -> bool:
        return await self._run_pair(game, player, "", "", lease_ms=0) == b"pairable"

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

    async def conduct(self, player: str) -> Conduct:
        reads = (self._database.call("ZSCORE", key, player) for key in (_STRIKES, _WAITS))
        return Conduct(*(int(at or 0) for at in await asyncio.gather(*reads)))

    async def release(self, game: str, player: str, match: Match, release: Release) -> None:
        """Drops the player's match, so that they can be paired again. Only the first call acts."""
        now, conduct = self._clock.now(), release.conduct
        await self._database.run(
            _RELEASE,
            (_tickets(game), _MATCHES, _STRIKES, _WAITS, _APART),
            *(player, match.race, "" if release.keeps_place else now, now),
            *(conduct.clean_at, conduct.wait_until, release.rival, release.apart_until),
        )

    async def leave(self, player: str) -> None:
        await self._database.run(_LEAVE, [key for game in GAMES for key in _keys(game)], player)

    async def forget(self, player: str) -> None:
        """Removes the player from the queue and drops all else that is stored of them."""
        await self.leave(player)
        await self._database.run(_FORGET, (_MATCHES, _STRIKES, _WAITS, _APART), player)

    async def waiting(self, *games: str, besides: str = "") -> Counter[str]:
        """The number of waiting players for each game that has any."""
        keys = [_leases(game) for game in games]
        counts = await self._database.run(_COUNT, keys, self._clock.now(), besides)
        return +Counter(dict(zip(games, counts, strict=True)))

    async def _run_pair(
        self, game: str, player: str, race_id: str, seed: str, lease_ms: int
    ) -> bytes:
        terms = (self._clock.now(), lease_ms, FIRST_GAP, GAP_A_SECOND)
        keys = (*_keys(game), _MATCHES, _WAITS, _APART)
        reply: bytes = await self._database.run(_PAIR, keys, game, player, race_id, seed, *terms)
        return reply


def _tickets(game: str) -> str:
    return f"sd:{{queue}}:tickets:{game}"


def _leases(game: str) -> str:
    return f"sd:{{queue}}:leases:{game}"


def _keys(game: str) -> tuple[str, str, str]:
    return _tickets(game), _leases(game), f"sd:{{queue}}:ratings:{game}"
