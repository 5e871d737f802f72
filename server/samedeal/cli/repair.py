"""`samedeal repair`"""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from samedeal.cli.console import NO, fail, say
from samedeal.cli.rebuild import rebuild_with_progress
from samedeal.cli.storage import (
    DataDirOption,
    RedisUrlOption,
    ReplicasOption,
    data_folder,
    with_store,
)
from samedeal.features.records.signing_keys import SigningKeys
from samedeal.hosting import aof
from samedeal.hosting.repair import damaged_logs, entries_written, repair_indexes, repair_log
from samedeal.hosting.tournaments import rebuild_tournaments
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion

_BEYOND_REPAIR = (
    "Its log lacks events that were acknowledged, and has not been changed. They may be in a "
    "backup, or in Redis's append-only files: give their folder as --aof-dir."
)


def repair(
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
    aof_dir: Annotated[
        Path | None,
        typer.Option(
            help="Redis's appendonlydir, or a copy, in which to look for events that a log lacks.",
            show_default="the private Redis's",
        ),
    ] = None,
) -> None:
    """Mend the logs and ratings that a crash of Redis damaged. It may run beside live servers."""
    if aof_dir and not (aof_dir / aof.MANIFEST_NAME).is_file():
        fail(f"{aof_dir} has no {aof.MANIFEST_NAME}. Give Redis's {aof.FOLDER_NAME} as --aof-dir.")
    if not (aof_dir or redis_url):
        aof_dir = data_folder(data_dir) / aof.FOLDER_NAME
    repaired, invalid = with_store(
        data_dir, redis_url, partial(_repair, aof_dir), replicas=replicas
    )
    for what, reason in invalid.items():
        say(f"{what} cannot be repaired. {reason}")
    mended = f"Races repaired: {repaired['race']:,}."
    if repaired["tournament"]:
        mended += f" Tournaments repaired: {repaired['tournament']:,}."
    print(f"{mended} Beyond repair: {len(invalid):,}. The league is rebuilt.")
    if invalid:
        raise typer.Exit(NO)


async def _repair(aof_dir: Path | None, store: Store) -> tuple[Counter[str], dict[str, str]]:
    """Returns how many logs of each kind were repaired, and what is wrong with the others."""
    damaged = await damaged_logs(store)
    try:
        written = entries_written(aof_dir, damaged) if aof_dir else {}
    except OSError as error:
        fail(f"Cannot read {error.filename}: {error.strerror}.")
    repaired, failed = Counter[str](), {}
    for log_id, kind in damaged.items():
        what = f"{kind.name.title()} {log_id}"
        try:
            if done := await repair_log(store, log_id, written.get(log_id, ()), kind):
                print(f"{what} is repaired. {done}", flush=True)
                repaired[kind.name] += 1
            else:
                failed[what] = _BEYOND_REPAIR
        except NeedsNewerVersion as newer:
            failed[what] = newer.message
    await SigningKeys(store.database).forget_unused_keys()
    await repair_indexes(store)
    # A torn write can also have counted a result twice, which no checksum shows.
    report = await rebuild_with_progress(store)
    invalid = {f"Race {race_id}": reason for race_id, reason in report.invalid.items()}
    for tournament_id, fault in (await rebuild_tournaments(store)).items():
        if fault.code == "damaged":
            invalid[f"Tournament {tournament_id}"] = fault.message
    return repaired, invalid | failed
