"""`samedeal audit`"""

from collections.abc import Mapping, Sequence

import typer
from msgspec import Struct

from samedeal.cli.console import COULD_NOT_RUN, NO, JsonOption, print_json
from samedeal.cli.progress import progress_bars
from samedeal.cli.storage import DataDirOption, RedisUrlOption, with_store
from samedeal.cli.verdicts import fault_text, show
from samedeal.infra.keys import RaceKeys
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.protocol.records import Fault
from samedeal.race.events import Event
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.faults import Impossible
from samedeal.records.judging import judge
from samedeal.records.record import players_in


class Audit(Struct):
    """`faults` has the first fault of each race that has one, by the race's id."""

    races: int
    faults: dict[str, Fault]


def audit(
    data_dir: DataDirOption = None, redis_url: RedisUrlOption = None, as_json: JsonOption = False
) -> None:
    """Verify every stored race again. It may run beside live servers."""
    found = with_store(data_dir, redis_url, _audit, replicas=0)
    codes = [fault.code for fault in found.faults.values()]
    newer = codes.count("unknown_version")
    if as_json:
        print_json(found)
    else:
        show(f"Race {race}: {fault_text(fault, 'Event')}" for race, fault in found.faults.items())
        if "damaged" in codes:
            show(["To mend a damaged log, run samedeal repair."])
        show([f"Races checked: {found.races - newer:,}. Not valid: {len(codes) - newer:,}."])
    if codes:
        raise typer.Exit(NO if len(codes) > newer else COULD_NOT_RUN)


async def _audit(store: Store) -> Audit:
    race_ids = sorted({race_id async for race_id in store.logs.race_ids()})
    faults = {}
    with progress_bars() as progress:
        for done, race_id in enumerate(race_ids, 1):
            if fault := await _first_fault(store, race_id):
                faults[race_id] = fault
            progress("Verifying", done, len(race_ids))
    return Audit(len(race_ids), faults)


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
