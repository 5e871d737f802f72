"""Each player's history, totals and rivals, as derived from the results.

Most keys exist in two scopes: all races, which the player sees, and listed races, which others see.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.features.results.derived import (
    Command,
    DerivedKey,
    DerivedStore,
    rank_score,
    serial_in,
)
from samedeal.features.results.result import Result, Run
from samedeal.records.practice import PLAYING_ON

Scope: TypeAlias = Literal["all", "listed"]

# A larger race adds no rivals, since the number of pairs grows with the square.
MOST_RIVALS_A_RACE = 8

_TOTALS = ("races", "wins", "cleared")
_OUTCOMES = ("wins", "losses", "draws")


class Totals(Struct):
    """`best` is the serial of the fastest win."""

    races: int
    wins: int
    cleared: int
    best: int | None


def count_race(serial: int, result: Result) -> Iterator[Command]:
    # The run that it continues has been counted.
    if result.policy == PLAYING_ON:
        return
    scopes: tuple[Scope, ...] = ("all", "listed") if result.listed else ("all",)
    people = [run for run in result.runs if not run.level]
    large = len(people) > MOST_RIVALS_A_RACE
    for run in people:
        rivals = [] if large else [other for other in people if other is not run]
        for scope in scopes:
            yield "ZADD", _key("history", scope, run.player), serial, serial
            yield from _total_changes(scope, serial, result, run)
            for rival in rivals:
                yield "ZINCRBY", _key("rivals", scope, run.player), 1, rival.player
                field = f"{rival.player}:{_outcome(run, rival)}"
                yield "HINCRBY", _key("counts", scope, run.player), field, 1
        if run.after:
            yield "RPUSH", _curve(run.player, result.game), f"{result.at} {run.after.value}"
        if large and not result.listed:
            yield "ZADD", _large_races(run.player), serial, serial
        for rival in rivals:
            if not result.listed and run.player < rival.player:
                yield "ZADD", _between(run.player, rival.player), serial, serial


def uncount_clearing(serial: int, result: Result) -> Iterator[Command]:
    """Older versions counted a win from a practice position as a cleared deal. This undoes that."""
    for run in result.runs:
        if run.status == "won" and result.opening_moves:
            yield "HINCRBY", _key("counts", "all", run.player), f"{result.game}:cleared", -1


class PlayerStats:
    def __init__(self, derived: DerivedStore) -> None:
        self._derived = derived

    async def history(
        self, player: str, viewer: str | None, before: int | None, most: int
    ) -> list[int]:
        """The serials of the player's races that the viewer may know of, latest first."""
        page = (f"({before}" if before else "+inf", "-inf", "BYSCORE", "REV", "LIMIT", 0, most)
        commands: list[Command] = [
            ("ZRANGE", _key("history", scope_for(player, viewer), player), *page)
        ]
        if viewer and viewer != player:
            commands.append(("ZRANGE", _between(player, viewer), *page))
            commands.append(("ZINTER", 2, _large_races(player), _large_races(viewer)))
        found = (int(each) for reply in await self._derived.read(*commands) for each in reply)
        return sorted((each for each in found if not before or each < before), reverse=True)[:most]

    async def totals(self, scope: Scope, player: str, games: Sequence[str]) -> dict[str, Totals]:
        """The totals of each game that the player has raced."""
        bests, *counts = await self._derived.read(
            ("ZMSCORE", _key("bests", scope, player), *games),
            *(_read_counts(scope, player, game, _TOTALS) for game in games),
        )
        return {
            game: Totals(int(races), int(wins or 0), int(cleared or 0), best and serial_in(best))
            for game, best, (races, wins, cleared) in zip(games, bests, counts, strict=True)
            if races
        }

    async def rivals(self, scope: Scope, player: str, most: int) -> list[str]:
        """The ids of the player's rivals, the most often met first."""
        [rivals] = await self._derived.read(
            ("ZRANGE", _key("rivals", scope, player), 0, most - 1, "REV")
        )
        return [rival.decode() for rival in rivals]

    async def records(self, player: str, rivals: dict[str, Scope]) -> dict[str, list[int]]:
        """The wins, losses and draws against each rival."""
        counts = await self._derived.read(
            *(_read_counts(scope, player, rival, _OUTCOMES) for rival, scope in rivals.items())
        )
        pairs = zip(rivals, counts, strict=True)
        return {rival: [int(count or 0) for count in record] for rival, record in pairs}

    async def curve(self, player: str, game: str, most: int) -> list[tuple[int, int]]:
        """The time and the rating after each of the latest rated races."""
        [points] = await self._derived.read(("LRANGE", _curve(player, game), -most, -1))
        return [(int(at), int(rating)) for at, rating in map(bytes.split, points)]


def scope_for(player: str, viewer: str | None) -> Scope:
    return "all" if viewer == player else "listed"


def _total_changes(scope: Scope, serial: int, result: Result, run: Run) -> Iterator[Command]:
    cleared = run.status == "won" and not result.opening_moves
    sole_first = run is result.runs[0] and len(result.runs) > 1 and result.runs[1].place > 1
    for total, earned in zip(_TOTALS, (True, sole_first, cleared), strict=True):
        if earned:
            yield "HINCRBY", _key("counts", scope, run.player), f"{result.game}:{total}", 1
    if cleared and not (result.known_deal or run.hinted):
        score = rank_score(run.time_ms, serial)
        yield "ZADD", _key("bests", scope, run.player), "LT", score, result.game


def _outcome(run: Run, rival: Run) -> str:
    if run.place == rival.place:
        return "draws"
    return "wins" if run.place < rival.place else "losses"


def _read_counts(scope: Scope, player: str, subject: str, names: Sequence[str]) -> Command:
    return "HMGET", _key("counts", scope, player), *(f"{subject}:{name}" for name in names)


def _key(
    name: Literal["history", "counts", "bests", "rivals"], scope: Scope, player: str
) -> DerivedKey:
    return DerivedKey(f"{name}:{scope}:{player}")


def _curve(player: str, game: str) -> DerivedKey:
    return DerivedKey(f"curve:{player}:{game}")


def _between(one: str, other: str) -> DerivedKey:
    """The unlisted races of two rivals."""
    return DerivedKey(f"between:{min(one, other)}:{max(one, other)}")


def _large_races(player: str) -> DerivedKey:
    """The player's unlisted races that had too many racers to be kept by pair."""
    return DerivedKey(f"crowds:{player}")
