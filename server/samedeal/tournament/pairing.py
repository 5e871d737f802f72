"""Who races whom in the next round."""

from collections.abc import Mapping
from itertools import pairwise
from math import ceil
from typing import TypeAlias

from samedeal.tournament.state import Tournament
from samedeal.tournament.table import table

Groups: TypeAlias = tuple[tuple[str, ...], ...]

LARGEST_HEAT = 64


def next_groups(tournament: Tournament, ratings: Mapping[str, int]) -> Groups:
    """Empty if too few are left for a round. A bracket that has begun always goes on."""
    if tournament.knockout and tournament.rounds:
        return _next_matches(tournament)
    if len(tournament.active) < 2:
        return ()
    if tournament.knockout:
        return _first_matches(seeded(tournament, ratings))
    place = {row.player: row.place for row in table(tournament)}
    field = sorted(tournament.active, key=lambda player: (place[player], tournament.lot_of(player)))
    if tournament.is_final(len(tournament.rounds) + 1):
        return (tuple(field[: tournament.rules.final]),)
    return _heats(field)


def seeded(tournament: Tournament, ratings: Mapping[str, int]) -> list[str]:
    """Those with a rating first, the highest first. The lot orders the rest, and equal ratings."""

    def merit(player: str) -> tuple[bool, int, str]:
        return player not in ratings, -ratings.get(player, 0), tournament.lot_of(player)

    return sorted(tournament.active, key=merit)


def _heats(field: list[str]) -> Groups:
    """The leaders race each other. A larger heat gives more points, so the larger ones go first."""
    count = ceil(len(field) / LARGEST_HEAT)
    size, larger = divmod(len(field), count)
    ends = [heat * size + min(heat, larger) for heat in range(count + 1)]
    return tuple(tuple(field[start:end]) for start, end in pairwise(ends))


def _first_matches(seeds: list[str]) -> Groups:
    """Each seed meets the weakest that it can, so the top ones get the byes and meet last."""
    order = [0]
    while len(order) < len(seeds):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    pairs = zip(order[::2], order[1::2], strict=True)
    return tuple(tuple(seeds[seed] for seed in pair if seed < len(seeds)) for pair in pairs)


def _next_matches(tournament: Tournament) -> Groups:
    winners = [group.winner for group in tournament.rounds[-1].groups if group.winner]
    pairs = zip(winners[::2], winners[1::2], strict=True)
    return tuple(tuple(sorted(pair, key=tournament.seeds.__getitem__)) for pair in pairs)
