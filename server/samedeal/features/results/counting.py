"""Counts results into a generation of tables. Any number of processes may do so at once."""

from collections.abc import Sequence

from samedeal.features.ghosts.tables import challenge_changes
from samedeal.features.profiles.careers import career_changes
from samedeal.features.ratings.boards import Boards, board_changes
from samedeal.features.ratings.model import rate
from samedeal.features.results.log import Result, Results
from samedeal.features.results.tables import Command, Tables

# Redis does nothing else during a step, so a step is kept to a few milliseconds.
RESULTS_A_STEP = 25


async def count(tables: Tables, cursor: int, results: Sequence[Result]) -> None:
    """`results` are the next after `cursor`. One without runs takes its turn and adds nothing."""
    rated = {(each.game, run.player) for each in results if each.rated for run in each.runs}
    skills = await Boards(tables).skills(rated)
    commands: list[Command] = []
    for position, result in enumerate(results, cursor + 1):
        if not result.runs:
            continue
        counted = rate(result, skills)
        skills |= {(result.game, run.player): run.after for run in counted.runs if run.after}
        commands += board_changes(position, counted)
        commands += career_changes(position, counted)
        commands += challenge_changes(position, counted)
    await tables.advance(cursor, results, commands)


async def catch_up(tables: Tables, results: Results) -> None:
    while True:
        cursor = await tables.cursor()
        uncounted = await results.after(cursor, RESULTS_A_STEP)
        if not uncounted:
            return
        await count(tables, cursor, uncounted)
