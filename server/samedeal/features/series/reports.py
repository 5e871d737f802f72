"""Puts a series' races and its players' names together. No input or output."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import asdict

from samedeal.features.series.summaries import Summary, Unreadable
from samedeal.protocol.errors import Refusal
from samedeal.protocol.series import SeriesRace, SeriesReport, SeriesStanding
from samedeal.protocol.views import Standing
from samedeal.race.views import race_url


def players_of(races: Sequence[Summary | Unreadable]) -> list[str]:
    """Everybody who has a seat or a win in them, in the order of their first race."""
    readable = [race for race in races if isinstance(race, Summary)]
    seated = [player for race in readable for player in race.players]
    return list(dict.fromkeys([*seated, *(readable[-1].tally if readable else ())]))


def report(
    races: Sequence[Summary | Unreadable],
    following: str | None,
    names: Mapping[str, str],
    bots: Collection[str],
) -> SeriesReport:
    """`names` has `players_of(races)`. Raises `Refusal` if none of the races can be read."""
    readable = [race for race in races if isinstance(race, Summary)]
    if not readable:
        reasons = (race.refusal for race in races if isinstance(race, Unreadable))
        raise next(reasons, Refusal.of("no_such_series"))
    last = readable[-1]
    return SeriesReport(
        id=races[0].id,
        url=f"/s/{races[0].id}",
        first_to=last.series.first_to if last.series else None,
        winner=last.series_winner,
        standings=_standings(readable, names, bots),
        races=[_race(number, race, names) for number, race in enumerate(races, start=1)],
        current=races[-1].id,
        next=following,
    )


def _standings(
    races: Sequence[Summary], names: Mapping[str, str], bots: Collection[str]
) -> list[SeriesStanding]:
    raced = Counter(placing.player for race in races for placing in race.placings)
    wins = Counter(races[-1].tally)
    place_with: dict[int, int] = {}
    standings = []
    for index, player in enumerate(sorted(names, key=lambda each: -wins[each]), start=1):
        place = place_with.setdefault(wins[player], index)
        standings.append(
            SeriesStanding(
                place, player, names[player], player in bots, wins[player], raced[player]
            )
        )
    return standings


def _race(number: int, race: Summary | Unreadable, names: Mapping[str, str]) -> SeriesRace:
    url = race_url(race.id)
    if isinstance(race, Unreadable):
        return SeriesRace(number, race.id, url, None, "unreadable", None, None)
    results = [Standing(name=names[each.player], **asdict(each)) for each in race.placings]
    winner = results[0].player if results[1:] and results[1].place > 1 else None
    return SeriesRace(number, race.id, url, race.game, race.status, winner, results or None)
