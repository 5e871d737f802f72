"""The tables that rank players: by rating, by fastest win and by a daily run."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from msgspec import msgpack

from samedeal.features.results.log import Result, Run, Skill, decode_result
from samedeal.features.results.tables import Command, Table, Tables

DAY_MS = 24 * 60 * 60 * 1000

COUNTED = Table("results")

_POSITIONS = 10**9
_SLOWER_THAN_ANY_WIN = 4_000_000

_decode_skill = msgpack.Decoder(Skill).decode


def by_rating(game: str) -> Table:
    return Table(f"ratings:{game}")


def by_time(game: str) -> Table:
    return Table(f"fastest:{game}")


def by_daily_run(day: int, game: str) -> Table:
    """A day counts from 1 January 1970."""
    return Table(f"daily:{day}:{game}")


def mark(merit: int, position: int) -> int:
    """A score that sorts by merit, lowest first, and names the result that earned it."""
    return merit * _POSITIONS + position


def position_in(score: bytes) -> int:
    return int(float(score)) % _POSITIONS


def board_changes(position: int, result: Result) -> Iterator[Command]:
    game = result.game
    yield "HSET", COUNTED, position, msgpack.encode(result)
    for run in result.runs:
        if run.after:
            yield "HSET", _skills(game), run.player, msgpack.encode(run.after)
            yield "ZADD", by_rating(game), mark(-run.after.rating, position), run.player
        if result.policy.leaderboard == "times" and run.status == "won":
            yield "ZADD", by_time(game), "LT", mark(run.time_ms, position), run.player
        if result.policy.leaderboard == "daily" and result.embargo_until:
            day = result.embargo_until // DAY_MS - 1
            yield "ZADD", by_daily_run(day, game), "NX", mark(_merit(run), position), run.player
            yield "ZADD", _days(run.player), day, day


class Boards:
    """A row is a player, and the position of the result that put them there."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    async def rows(self, board: Table, first: int, count: int) -> list[tuple[str, int]]:
        [found] = await self._tables.read(("ZRANGE", board, first, first + count - 1, "WITHSCORES"))
        pairs = zip(found[::2], found[1::2], strict=True)
        return [(player.decode(), position_in(score)) for player, score in pairs]

    async def row_of(self, board: Table, player: str) -> tuple[int, int] | None:
        """How many rows are above the player's, and its result's position."""
        above, score = await self._tables.read(("ZRANK", board, player), ("ZSCORE", board, player))
        return None if score is None else (above, position_in(score))

    async def sizes(self, boards: Sequence[Table]) -> list[int]:
        return await self._tables.read(*(("ZCARD", board) for board in boards))

    async def results(self, positions: Collection[int]) -> dict[int, Result]:
        """Those that have been counted, with the ratings that they led to."""
        if not positions:
            return {}
        [found] = await self._tables.read(("HMGET", COUNTED, *positions))
        pairs = zip(positions, found, strict=True)
        return {position: decode_result(stored) for position, stored in pairs if stored}

    async def skills(self, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], Skill]:
        """By game and player, for those who have had a rated race."""
        commands = (("HGET", _skills(game), player) for game, player in wanted)
        found: list[Any] = await self._tables.read(*commands) if wanted else []
        pairs = zip(wanted, found, strict=True)
        return {key: _decode_skill(stored) for key, stored in pairs if stored}

    async def days(self, player: str) -> list[int]:
        """On which the player ran a daily deal, earliest first."""
        [days] = await self._tables.read(("ZRANGE", _days(player), 0, -1))
        return [int(day) for day in days]


def _skills(game: str) -> Table:
    return Table(f"skills:{game}")


def _days(player: str) -> Table:
    return Table(f"days:{player}")


def _merit(run: Run) -> int:
    return run.time_ms if run.status == "won" else _SLOWER_THAN_ANY_WIN - run.score
