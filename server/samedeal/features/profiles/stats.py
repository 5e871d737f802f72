"""Each player's totals, rivals and ratings over time, as derived from the results.

A key costs Redis more than a race does, so a player has one sorted set for all that comes of their
listed races, and one for their unlisted races. A rival's score there is how often the two have met.
Every other figure is stored negated, which leaves the rivals a range of their own.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from samedeal.features.profiles.histories import SCOPES, Scope, scope_of
from samedeal.features.results.derived import (
    Command,
    DerivedKey,
    DerivedStore,
    rank_score,
    serial_in,
)
from samedeal.features.results.result import Result, Run
from samedeal.records.practice import PLAYING_ON

# A larger race adds no rivals, since the number of pairs grows with the square.
MOST_RIVALS_A_RACE = 8
CURVE_POINTS = 100

_TOTALS = ("races", "wins", "cleared")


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
    people = [run for run in result.runs if not run.level]
    for run in people:
        key = _stats(scope_of(result), run.player)
        yield from _total_changes(key, serial, result, run)
        for rival in people if len(people) <= MOST_RIVALS_A_RACE else ():
            if rival is not run:
                yield "ZINCRBY", key, 1, rival.player
            if run.place < rival.place:
                yield "ZINCRBY", key, -1, _wins_over(rival.player)
        if run.after:
            curve = _curve(run.player, result.game)
            yield "RPUSH", curve, f"{result.at} {run.after.value}"
            yield "LTRIM", curve, -CURVE_POINTS, -1


class PlayerStats:
    def __init__(self, derived: DerivedStore) -> None:
        self._derived = derived

    async def totals(
        self, scopes: Sequence[Scope], player: str, games: Sequence[str]
    ) -> dict[str, Totals]:
        """The totals of each game that the player has raced."""
        names = [f"{game}:{name}" for game in games for name in (*_TOTALS, "best")]
        replies = await self._derived.read(
            *(("ZMSCORE", _stats(scope, player), *names) for scope in scopes)
        )
        figures = dict(zip(names, map(_figures, zip(*replies, strict=True)), strict=True))
        totals = {}
        for game in games:
            races, wins, cleared = (sum(figures[f"{game}:{name}"]) for name in _TOTALS)
            if races:
                bests = figures[f"{game}:best"]
                totals[game] = Totals(
                    races, wins, cleared, serial_in(min(bests)) if bests else None
                )
        return totals

    async def rivals(self, scopes: Sequence[Scope], player: str, most: int) -> list[str]:
        """The ids of the player's rivals, the most often met first."""
        keys = [_stats(scope, player) for scope in scopes]
        top = ("+inf", 1, "BYSCORE", "REV", "LIMIT", 0, most, "WITHSCORES")
        commands: list[Command] = [("ZRANGE", key, *top) for key in keys]
        if len(keys) > 1:
            # Whoever is not at the top of either set can only get there by the sum of both.
            commands.append(("ZINTER", len(keys), *keys, "WITHSCORES"))
        met = {
            member.decode(): float(score)
            for reply in await self._derived.read(*commands)
            for member, score in zip(reply[::2], reply[1::2], strict=True)
        }
        ranked = sorted(((times, each) for each, times in met.items() if times > 0), reverse=True)
        return [rival for _, rival in ranked[:most]]

    async def records(
        self, player: str, rivals: Mapping[str, Sequence[Scope]]
    ) -> dict[str, tuple[int, int, int]]:
        """The wins, losses and draws against each rival, in the races of its scopes."""
        commands: list[Command] = []
        for rival, scopes in rivals.items():
            for scope in scopes:
                commands.append(("ZMSCORE", _stats(scope, player), rival, _wins_over(rival)))
                commands.append(("ZSCORE", _stats(scope, rival), _wins_over(player)))
        replies, records = iter(await self._derived.read(*commands)), {}
        for rival, scopes in rivals.items():
            scores = [(*next(replies), next(replies)) for _ in scopes]
            met, wins, losses = (sum(_figures(each)) for each in zip(*scores, strict=True))
            records[rival] = (wins, losses, met - wins - losses)
        return records

    async def curve(self, player: str, game: str) -> list[tuple[int, int]]:
        """The time and the rating after each of the latest rated races."""
        [points] = await self._derived.read(("LRANGE", _curve(player, game), 0, -1))
        return [(int(at), int(rating)) for at, rating in map(bytes.split, points)]


def scopes_for(player: str, viewer: str | None) -> Sequence[Scope]:
    return SCOPES if viewer == player else ("listed",)


def _total_changes(key: DerivedKey, serial: int, result: Result, run: Run) -> Iterator[Command]:
    cleared = run.status == "won" and not result.opening_moves
    sole_first = run is result.runs[0] and len(result.runs) > 1 and result.runs[1].place > 1
    for total, earned in zip(_TOTALS, (True, sole_first, cleared), strict=True):
        if earned:
            yield "ZINCRBY", key, -1, f"{result.game}:{total}"
    if cleared and not (result.known_deal or run.hinted):
        yield "ZADD", key, "GT", -rank_score(run.time_ms, serial), f"{result.game}:best"


def _figures(scores: Sequence[bytes | None]) -> list[int]:
    """Those that are stored, without their signs."""
    return [abs(int(float(score))) for score in scores if score]


def _wins_over(rival: str) -> str:
    return f"{rival}:w"


def _stats(scope: Scope, player: str) -> DerivedKey:
    return DerivedKey(f"s:{scope}:{player}")


def _curve(player: str, game: str) -> DerivedKey:
    return DerivedKey(f"curve:{player}:{game}")
