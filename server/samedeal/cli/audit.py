"""`samedeal audit`"""

from collections.abc import Mapping, Sequence

import typer

from samedeal.cli.console import COULD_NOT_RUN, NO, JsonOption, output
from samedeal.cli.storage import store_command
from samedeal.cli.verdicts import fault_text
from samedeal.hosting.progress import with_progress
from samedeal.infra.keys import RaceKeys
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.protocol.records import Fault
from samedeal.race.events import Event
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.records.record import players_in


@store_command(writes=False)
async def audit(store: Store, as_json: JsonOption = False) -> None:
    """Verify every stored race again. It may run beside live servers."""
    race_ids = sorted({race_id async for race_id in store.logs.race_ids()})
    faults = {
        race_id: fault
        for race_id in with_progress("Verifying", race_ids)
        if (fault := await _first_fault(store, race_id))
    }
    codes = [fault.code for fault in faults.values()]
    newer = codes.count("unknown_version")
    lines = [f"Race {race_id}: {fault_text(fault, 'Event')}" for race_id, fault in faults.items()]
    if "damaged" in codes:
        lines.append("To mend a damaged log, run samedeal repair.")
    lines.append(f"Races checked: {len(race_ids) - newer:,}. Not valid: {len(codes) - newer:,}.")
    output(as_json, {"races": len(race_ids), "faults": faults}, lines)
    if codes:
        raise typer.Exit(NO if len(codes) > newer else COULD_NOT_RUN)


async def _first_fault(store: Store, race_id: str) -> Fault | None:
    try:
        log = await store.logs.read(race_id)
    except NoSuchRace:
        # A lobby that was cancelled may have expired since it was listed.
        if not await store.database.call("EXISTS", RaceKeys(race_id).log):
            return None
        return Fault("damaged", "The log has lost its checksum.", None)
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
