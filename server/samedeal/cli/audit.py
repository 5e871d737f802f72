"""`samedeal audit`"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

import typer

from samedeal.cli.console import COULD_NOT_RUN, NO, JsonOption, output
from samedeal.cli.storage import store_command
from samedeal.cli.verdicts import fault_text
from samedeal.hosting.batches import visit_each
from samedeal.hosting.log_kinds import RACES, TOURNAMENTS, LogKind, require_archive
from samedeal.hosting.repair import BAD_COPY, MEND_A_COPY
from samedeal.hosting.tournaments import audit_tournament
from samedeal.infra.archive.problems import BadCopy
from samedeal.infra.keys import RaceKeys
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.protocol.records import Fault
from samedeal.race.events import Event
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.records.record import players_in


@store_command(writes=False, reads_logs=True)
async def audit(store: Store, as_json: JsonOption = False) -> None:
    """Verify every stored race and tournament again. It may run beside live servers."""
    await require_archive(store)
    races, race_faults = await _audit(store, RACES, _first_fault)
    tournaments, tournament_faults = await _audit(store, TOURNAMENTS, audit_tournament)
    lines = [
        f"{what} {log_id}: {fault_text(fault, 'Event')}"
        for what, faults in (("Race", race_faults), ("Tournament", tournament_faults))
        for log_id, fault in faults.items()
    ]
    codes = {fault.code for fault in (*race_faults.values(), *tournament_faults.values())}
    if "damaged" in codes:
        lines.append("To mend a damaged log, run samedeal repair.")
    if BAD_COPY in codes:
        lines.append(MEND_A_COPY)
    if tournaments:
        lines.append(_total("Tournaments", tournaments, tournament_faults))
    lines.append(_total("Races", races, race_faults))
    found = {"races": races, "faults": race_faults}
    found |= {"tournaments": tournaments, "tournament_faults": tournament_faults}
    output(as_json, found, lines)
    if codes:
        raise typer.Exit(COULD_NOT_RUN if codes == {"unknown_version"} else NO)


async def _audit(
    store: Store, kind: LogKind, first_fault: Callable[[Store, str], Awaitable[Fault | None]]
) -> tuple[int, dict[str, Fault]]:
    """Returns the number of logs, and the faults by id."""
    ids = await kind.ids(store)
    return len(ids), await visit_each(f"Verifying {kind.name}s", ids, partial(first_fault, store))


def _total(what: str, count: int, faults: Mapping[str, Fault]) -> str:
    newer = sum(fault.code == "unknown_version" for fault in faults.values())
    return f"{what} checked: {count - newer:,}. Not valid: {len(faults) - newer:,}."


async def _first_fault(store: Store, race_id: str) -> Fault | None:
    try:
        log = await store.logs.read(race_id)
    except NoSuchRace:
        # A lobby that was cancelled may have expired since it was listed.
        if not await store.database.call("EXISTS", RaceKeys(race_id).log):
            return None
        return Fault("damaged", "The log has lost its checksum.", None)
    except BadCopy as problem:
        return Fault(BAD_COPY, problem.cause, None)
    except NeedsNewerVersion as newer:
        return Fault("unknown_version", newer.message, None)
    except (ValueError, LookupError, TypeError) as error:
        return Fault("damaged", f"The log cannot be read. {error}", None)
    # Names only word a fault, so they are read only for a log that has one.
    return _judged(log, {}) and _judged(log, await store.players.names(players_in(log)))


def _judged(log: Sequence[Event], names: Mapping[str, str]) -> Fault | None:
    try:
        judge(log, names)
    except Impossible as impossible:
        return impossible.fault
    return None
