"""Adds to the results that an earlier version counted what it did not keep of their logs.

A cursor of its own moves with each step's changes, so any number of processes may do this at once.
"""

from collections.abc import Iterator
from copy import copy

from msgspec import msgpack

from samedeal.features.ghosts.tables import challenge_changes
from samedeal.features.profiles.careers import uncount_clearing
from samedeal.features.ratings.boards import COUNTED, Boards
from samedeal.features.results.counting import RESULTS_A_STEP
from samedeal.features.results.log import Result, Results
from samedeal.features.results.referee import Referee, Unsound
from samedeal.features.results.tables import UPGRADED, Command, Tables
from samedeal.race.policies import GHOST, PRACTICE


async def upgrade(tables: Tables, results: Results, referee: Referee) -> None:
    # With a copy, no other task's read can move a step on to a newly rebuilt generation.
    tables = copy(tables)
    last = await tables.cursor()
    while (cursor := await tables.cursor(UPGRADED)) < last:
        page = await results.after(cursor, min(RESULTS_A_STEP, last - cursor))
        if not page:
            return  # A failover has lost the last results.
        # A rebuild may have counted them afresh, so it is the tables' copies that matter.
        outdated = [at for at, result in enumerate(page, cursor + 1) if _is_outdated(result)]
        commands: list[Command] = []
        for position, counted in (await Boards(tables).results(outdated)).items():
            if _is_outdated(counted) and (result := await _judged_again(referee, counted)):
                commands += _changes(position, result)
        await tables.advance(cursor, page, commands, UPGRADED)


def _is_outdated(result: Result) -> bool:
    """None of these is rated, so judging it again loses no rating."""
    has_more = result.policy in (GHOST, PRACTICE) or any(run.level for run in result.runs)
    return result.opening_moves is None and has_more


async def _judged_again(referee: Referee, counted: Result) -> Result | None:
    """A result whose log is damaged by now stays as it was counted."""
    try:
        return await referee.result(counted.race)
    except Unsound:
        return None


def _changes(position: int, result: Result) -> Iterator[Command]:
    yield "HSET", COUNTED, position, msgpack.encode(result)
    yield from challenge_changes(position, result)
    if result.opening_moves:
        yield from uncount_clearing(result)
