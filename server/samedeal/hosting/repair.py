"""Undoes what Redis did to logs by applying a torn write: see `aof`.

A log's head was set by its last append, and its checksum covers every entry that counts. So a log
is replaced only by entries that match that checksum, and a repair never guesses.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from samedeal.features.tournaments.logs import NoSuchTournament
from samedeal.hosting import aof
from samedeal.hosting.batches import stream_pages
from samedeal.hosting.log_kinds import LOG_KINDS, RACES, LogKind, judged_race
from samedeal.hosting.progress import with_progress
from samedeal.infra.event_log import Effect, Entry, Head
from samedeal.infra.keys import LogKeys, RaceKeys
from samedeal.infra.redis.database import Argument, Script
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion

_REPAIR = Script(__package__, "repair")


class Repair(Struct):
    """How many entries were kept, removed and restored. `copy` is the key of the old log."""

    kept: int
    removed: int
    restored: int
    copy: str

    def __str__(self) -> str:
        return (
            f"Events: {self.kept:,}. Restored: {self.restored:,}. Removed, as never acknowledged: "
            f"{self.removed:,}. The old log is the key {self.copy}."
        )


async def damaged_logs(store: Store) -> dict[str, LogKind]:
    """The ids of the races and tournaments whose log does not match its head."""
    return {
        log_id: kind
        for kind in LOG_KINDS
        for log_id in with_progress(f"Checking {kind.name}s", await kind.ids_of_any_key(store))
        if await _is_damaged(store, kind, kind.keys(log_id))
    }


def entries_written(aof_folder: Path, logs: Mapping[str, LogKind]) -> dict[str, list[Entry]]:
    """What the append-only files add to these logs. Raises `OSError`.

    A stream refuses an entry whose id is below its last. So after a torn write of several entries,
    an acknowledged one may be only here.
    """
    ids = {kind.keys(log_id).log.encode(): log_id for log_id, kind in logs.items()}
    written = defaultdict(list)
    for name, *arguments in aof.read_commands(aof_folder) if ids else ():
        if name.upper() == b"XADD" and arguments[0] in ids:
            written[ids[arguments[0]]].append((arguments[1], arguments[-1]))
    return written


async def repair_log(
    store: Store, log_id: str, written: Sequence[Entry], kind: LogKind = RACES
) -> Repair | None:
    """None if the entries that the head stands for cannot be found. Then nothing is changed."""
    keys = kind.keys(log_id)
    copy = keys.shared(f"damaged:{log_id}:{store.clock.now()}")
    while True:
        head: bytes | None = await store.database.call("GET", keys.head)
        stored = await _stored_entries(store, keys)
        entries = _acknowledged(head, stored, written)
        if entries is None:
            return None
        commands: list[Effect] = [("XADD", keys.log, each, "e", value) for each, value in entries]
        if (effects := kind.effects(store, log_id, entries)) is not None:
            commands += [("SET", keys.head, bytes(Head().after(entries))), *effects]
        elif entries:
            return None
        if await run_at_head(store, keys, head, commands, copy):
            removed, restored = set(stored) - set(entries), set(entries) - set(stored)
            return Repair(len(entries), len(removed), len(restored), copy)


async def repair_indexes(store: Store) -> None:
    """A write that was torn after its head leaves a sound log with a wrong deadline or listing."""
    for keys in map(RaceKeys, with_progress("Checking indexes", await RACES.ids(store))):
        with suppress(NoSuchRace, NeedsNewerVersion, ValueError):
            tail = await store.logs.catch_up(keys, Head())
            if race := judged_race(tail.entries):
                commands = list(store.logs.effects.index(keys, None, race))
                await run_at_head(store, keys, bytes(tail.head), commands)


async def _is_damaged(store: Store, kind: LogKind, keys: LogKeys) -> bool:
    try:
        await kind.logs(store).catch_up(keys, Head())
    except (NoSuchRace, NoSuchTournament):
        # One that was cancelled may have expired since it was listed.
        return bool(await store.database.call("EXISTS", keys.log))
    except ValueError:
        return True
    return False


async def _stored_entries(store: Store, keys: LogKeys) -> list[Entry]:
    pages = stream_pages(store.database, keys.log)
    return [(entry_id, fields[1]) async for page in pages for entry_id, fields in page]


def _acknowledged(
    head: bytes | None, stored: Sequence[Entry], written: Sequence[Entry]
) -> list[Entry] | None:
    """The entries that match the head's checksum. Of two with one `seq`, the first was torn."""
    if head is None:
        # The first append was torn. Nobody has seen a log that got no further than one entry.
        return list(stored) if len(stored) > 1 else []
    length = int(head.partition(b":")[0])
    for candidates in (stored, [*stored, *written]):
        latest = {int(entry[0].partition(b"-")[0]): entry for entry in candidates}
        entries = [latest[seq] for seq in sorted(latest) if seq <= length]
        if bytes(Head().after(entries)) == head:
            return entries
    return None


async def run_at_head(
    store: Store, keys: LogKeys, head: bytes | None, commands: Sequence[Effect], copy: str = ""
) -> bool:
    """Runs the commands atomically. With a `copy`, the log is first moved to that key.

    Returns False, and changes nothing, if the head has changed meanwhile.
    """
    touched = [keys.head, keys.log, copy or keys.log, *{command[1] for command in commands}]
    words: list[Argument] = [word for command in commands for word in (len(command), *command)]
    return bool(await store.database.run(_REPAIR, touched, head or "", int(bool(copy)), *words))
