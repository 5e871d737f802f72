"""`samedeal repair`"""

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
from samedeal.hosting.repair import damaged_races, entries_written, repair_indexes, repair_log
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
    """Mend the races and ratings that a crash of Redis damaged. It may run beside live servers."""
    if aof_dir and not (aof_dir / aof.MANIFEST_NAME).is_file():
        fail(f"{aof_dir} has no {aof.MANIFEST_NAME}. Give Redis's {aof.FOLDER_NAME} as --aof-dir.")
    if not (aof_dir or redis_url):
        aof_dir = data_folder(data_dir) / aof.FOLDER_NAME
    repaired, invalid = with_store(
        data_dir, redis_url, partial(_repair, aof_dir), replicas=replicas
    )
    for race_id, reason in invalid.items():
        say(f"Race {race_id} cannot be repaired. {reason}")
    print(f"Races repaired: {repaired:,}. Beyond repair: {len(invalid):,}. The league is rebuilt.")
    if invalid:
        raise typer.Exit(NO)


async def _repair(aof_dir: Path | None, store: Store) -> tuple[int, dict[str, str]]:
    """Returns how many races were repaired, and what is wrong with those that were not."""
    damaged = await damaged_races(store)
    try:
        written = entries_written(aof_dir, damaged) if aof_dir else {}
    except OSError as error:
        fail(f"Cannot read {error.filename}: {error.strerror}.")
    failed = {}
    for race_id in damaged:
        try:
            if done := await repair_log(store, race_id, written.get(race_id, ())):
                print(f"Race {race_id} is repaired. {done}", flush=True)
            else:
                failed[race_id] = _BEYOND_REPAIR
        except NeedsNewerVersion as newer:
            failed[race_id] = newer.message
    await SigningKeys(store.database).forget_unused_keys()
    await repair_indexes(store)
    # A torn write can also have counted a result twice, which no checksum shows.
    report = await rebuild_with_progress(store)
    return len(damaged) - len(failed), report.invalid | failed
