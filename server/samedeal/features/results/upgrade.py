"""Fills in the fields that older versions did not store in a result, from the race's log.

It moves its own cursor with each step, so any number of processes may run it at once.
"""

from copy import copy

from samedeal.features.results.counted import CountedResults, store_result
from samedeal.features.results.counting import RESULTS_A_STEP
from samedeal.features.results.derived import UPGRADED, Command, DerivedStore
from samedeal.features.results.extensions import Projection
from samedeal.features.results.log import ResultLog
from samedeal.features.results.result import Result
from samedeal.features.results.verifier import InvalidLog, ResultVerifier
from samedeal.race.policies import GHOST, PRACTICE
from samedeal.web.extensions import Extensions


async def upgrade(
    derived: DerivedStore, results: ResultLog, verifier: ResultVerifier, extensions: Extensions
) -> None:
    upgrades = [each.upgrade for each in extensions.of(Projection) if each.upgrade]
    # A shared store could switch to a rebuilt generation between this task's read and its write.
    derived = copy(derived)
    last = await derived.cursor()
    while (cursor := await derived.cursor(UPGRADED)) < last:
        page = await results.after(cursor, min(RESULTS_A_STEP, last - cursor))
        if not page:
            return  # A failover has lost the last results.
        # A rebuild may have counted them afresh, so the counted copies are checked too.
        outdated = [at for at, result in enumerate(page, cursor + 1) if _is_outdated(result)]
        commands: list[Command] = []
        for serial, counted in (await CountedResults(derived, results).by_serial(outdated)).items():
            if _is_outdated(counted) and (result := await _verified_again(verifier, counted)):
                commands.append(store_result(serial, result))
                commands += (command for each in upgrades for command in each(serial, result))
        await derived.advance(cursor, page, commands, UPGRADED)


def _is_outdated(result: Result) -> bool:
    """None of these is rated, so replacing its counted copy loses no rating."""
    has_more = result.policy in (GHOST, PRACTICE) or any(run.level for run in result.runs)
    return result.opening_moves is None and has_more


async def _verified_again(verifier: ResultVerifier, counted: Result) -> Result | None:
    """None if the log is now damaged. The result then stays as it was counted."""
    try:
        return await verifier.result(counted.race)
    except InvalidLog:
        return None
