"""`samedeal repair`"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from samedeal.cli.console import NO, fail, say
from samedeal.cli.rebuild import rebuild_with_progress
from samedeal.cli.storage import (
    ArchiveOption,
    DataDirOption,
    RedisUrlOption,
    ReplicasOption,
    data_folder,
    with_store,
)
from samedeal.features.records.signing_keys import SigningKeys
from samedeal.hosting import aof
from samedeal.hosting.backup.file import BackupProblem, Part, read_parts
from samedeal.hosting.backup.logs import sound_logs
from samedeal.hosting.batches import in_batches
from samedeal.hosting.log_kinds import require_archive
from samedeal.hosting.repair import (
    damaged_logs,
    entries_written,
    forget_copy,
    repair_indexes,
    repair_log,
)
from samedeal.hosting.tournaments import rebuild_tournaments
from samedeal.infra.event_log import Entry
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion
from samedeal.rules.errors import quoted

_BEYOND_REPAIR = (
    "Its log lacks events that were acknowledged, and has not been changed. They may be in a "
    "backup, or in Redis's append-only files: give --backup, or their folder as --aof-dir."
)
_COPY_LOST = (
    "Its copy in the archive is missing or damaged. Give a backup from after its end as --backup, "
    "or give it up with --forget {id}."
)


def repair(
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    archive: ArchiveOption = None,
    replicas: ReplicasOption = None,
    aof_dir: Annotated[
        Path | None,
        typer.Option(
            help="Redis's appendonlydir, or a copy, in which to look for events that a log lacks.",
            show_default="the private Redis's",
        ),
    ] = None,
    backup: Annotated[
        Path | None,
        typer.Option(help="A backup in which to look for what a log or the archive lacks."),
    ] = None,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Give up this log if the archive has lost it. Repeatable."),
    ] = None,
) -> None:
    """Mend damaged logs, their archived copies, and ratings. It may run beside live servers."""
    if aof_dir and not (aof_dir / aof.MANIFEST_NAME).is_file():
        fail(f"{aof_dir} has no {aof.MANIFEST_NAME}. Give Redis's {aof.FOLDER_NAME} as --aof-dir.")
    if not (aof_dir or redis_url):
        aof_dir = data_folder(data_dir) / aof.FOLDER_NAME
    with _checked(backup) as parts:
        job = partial(_repair, aof_dir, parts, forget or [])
        repaired, invalid = with_store(data_dir, redis_url, job, replicas=replicas, archive=archive)
    for what, reason in invalid.items():
        say(f"{what} cannot be repaired. {reason}")
    mended = f"Races repaired: {repaired['race']:,}."
    if repaired["tournament"]:
        mended += f" Tournaments repaired: {repaired['tournament']:,}."
    print(f"{mended} Beyond repair: {len(invalid):,}. The league is rebuilt.")
    if invalid:
        raise typer.Exit(NO)


@contextmanager
def _checked(backup: Path | None) -> Iterator[Iterable[Part]]:
    """A backup's parts, once all of it has been read and found whole."""
    with ExitStack() as stack:
        parts: Iterable[Part] = ()
        try:
            if backup:
                file = stack.enter_context(backup.open("rb"))
                for _ in read_parts(file):
                    pass
                parts = read_parts(file)
        except BackupProblem as problem:
            fail(f"Cannot use {backup}. {problem}")
        except OSError as error:
            fail(f"Cannot read {backup}: {error.strerror or error}.")
        yield parts


async def _repair(
    aof_dir: Path | None, backup: Iterable[Part], forget: Collection[str], store: Store
) -> tuple[Counter[str], dict[str, str]]:
    """Returns how many logs of each kind were repaired, and what is wrong with the others."""
    await require_archive(store)
    repaired, failed = await _repair_logs(store, aof_dir, backup, forget)
    await SigningKeys(store.database).forget_unused_keys()
    await repair_indexes(store)
    # A torn write can also have counted a result twice, which no checksum shows.
    report = await rebuild_with_progress(store)
    invalid = {f"Race {race_id}": reason for race_id, reason in report.invalid.items()}
    for tournament_id, fault in (await rebuild_tournaments(store)).items():
        if fault.code != "unknown_version":
            invalid[f"Tournament {tournament_id}"] = fault.message
    return repaired, invalid | failed


async def _repair_logs(
    store: Store, aof_dir: Path | None, backup: Iterable[Part], forget: Collection[str]
) -> tuple[Counter[str], dict[str, str]]:
    damaged = await damaged_logs(store)
    lost = {each for each, kind in damaged.items() if await kind.is_archived(store, each)}
    if unknown := set(forget) - lost:
        fail(f"--forget: The archive has not lost {quoted(min(unknown))}. Nothing was changed.")
    try:
        written = entries_written(aof_dir, damaged) if aof_dir else {}
    except OSError as error:
        fail(f"Cannot read {error.filename}: {error.strerror}.")
    repaired, newer = Counter[str](), {}

    async def mend(log_id: str, backed_up: Sequence[Entry] = ()) -> None:
        kind = damaged[log_id]
        try:
            # Of two entries in one place, the later one counts.
            done = await repair_log(store, log_id, [*written.get(log_id, ()), *backed_up], kind)
        except NeedsNewerVersion as refusal:
            newer[log_id] = refusal.message
            return
        if done:
            print(f"{kind.name.title()} {log_id} is repaired. {done}", flush=True)
            repaired[damaged.pop(log_id).name] += 1

    # As they are read, since a whole archive may be lost.
    await in_batches(mend(log.keys.id, log.entries) for log in sound_logs(backup, damaged))
    await in_batches(map(mend, list(damaged)))
    failed = {}
    for log_id, kind in damaged.items():
        what = f"{kind.name.title()} {log_id}"
        if log_id in forget:
            await forget_copy(store, log_id, kind)
            print(f"{what} is forgotten.", flush=True)
        elif log_id in lost:
            failed[what] = _COPY_LOST.format(id=log_id)
        else:
            failed[what] = newer.get(log_id, _BEYOND_REPAIR)
    return repaired, failed
