"""Who was ahead at every point of a finished race, for a replay."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain

from msgspec.structs import replace

from samedeal.protocol.records import Merits
from samedeal.race.state import Race
from samedeal.race.transitions import evolve
from samedeal.records.positions import commands_of, rewind


def merits_of(race: Race) -> Merits:
    return numbered({number: merits_of_seat(race, number) for number in race.seats})


def merits_of_seat(race: Race, number: int) -> list[tuple[int, ...]]:
    """At the start, and after each of the seat's commands."""
    alone = replace(race, seats={number: rewind(race, number, move=0)})
    states = accumulate(commands_of(race.seats[number]), evolve, initial=alone)
    return [race.ruleset.merit(state.seats[number]) for state in states]


def numbered(runs: Mapping[int, Sequence[tuple[int, ...]]]) -> Merits:
    """Replaces each merit by its position among all, so that a reader needs no ruleset."""
    position = {merit: index for index, merit in enumerate(sorted(set(chain(*runs.values()))))}
    return Merits({number: [position[merit] for merit in run] for number, run in runs.items()})
