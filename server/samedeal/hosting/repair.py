"""Undoes what Redis did to logs by applying a torn write (see `aof`), and mends archived copies.

A log's head was set by its last append, and its checksum covers every entry that counts. So a log
is replaced only by entries that match that checksum, and a repair never guesses.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from samedeal.features.archive.moves import Mover
from samedeal.features.tournaments.logs import NoSuchTournament
from samedeal.hosting import aof
from samedeal.hosting.batches import stream_pages, visit_each
from samedeal.hosting.log_kinds import LOG_KINDS, RACES, LogKind, judged_race
from samedeal.infra.archive.problems import BadCopy
from samedeal.infra.event_log import Effect, Entry, Head
from samedeal.infra.keys import LogKeys, RaceKeys
from samedeal.infra.redis.database import Argument, Script
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.race.versions import NeedsNewerVersion

# The code of a fault in the archive, and its cure.
BAD_COPY = "bad_copy"
MEND_A_COPY = "To put a copy back in the archive, run samedeal repair --backup FILE."

_REPAIR = Script(__package__, "repair")


class Repair(Struct):
    """How many entries were kept, removed and restored. `copy` is the key of the old log."""

    kept: int
    removed: int
    restored: int
    copy: str | None

    def __str__(self) -> str:
        if self.copy is None:
            return f"Events: {self.kept:,}. Its copy is in the archive again."
        return (
            f"Events: {self.kept:,}. Restored: {self.restored:,}. Removed, as never acknowledged: "
            f"{self.removed:,}. The old log is the key {self.copy}."
        )


async def damaged_logs(store: Store) -> dict[str, LogKind]:
    """The ids of the races and tournaments whose log or copy does not match its head."""

    async def if_damaged(kind: LogKind, log_id: str) -> LogKind | None:
        return kind if await _is_damaged(store, kind, kind.keys(log_id)) else None

    damaged: dict[str, LogKind] = {}
    for kind in LOG_KINDS:
        ids = await kind.ids_of_any_key(store)
        damaged |= await visit_each(f"Checking {kind.name}s", ids, partial(if_damaged, kind))
    return damaged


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
        location = await kind.logs(store).locate(keys)
        if location.archived:
            return await _mend_copy(store, keys, location.head, written)
        head = location.head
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


async def forget_copy(store: Store, log_id: str, kind: LogKind) -> None:
    """Gives up an archived log, as if it had never been stored."""
    await store.database.call("HDEL", kind.keys(log_id).archived, log_id)


async def repair_indexes(store: Store) -> None:
    """A write that was torn after its head leaves a sound log with a wrong deadline or listing."""

    async def index(race_id: str) -> None:
        keys = RaceKeys(race_id)
        with suppress(NoSuchRace, NeedsNewerVersion, BadCopy, ValueError):
            tail = await store.logs.catch_up(keys, Head())
            if race := judged_race(tail.entries):
                commands = list(store.logs.effects.index(keys, None, race))
                await run_at_head(store, keys, bytes(tail.head), commands)

    await visit_each("Checking indexes", await RACES.ids(store), index)


async def _mend_copy(
    store: Store, keys: LogKeys, head: bytes | None, written: Sequence[Entry]
) -> Repair | None:
    entries = _acknowledged(head, [], written)
    if entries and await Mover(store).put(keys, entries):
        return Repair(len(entries), 0, len(entries), None)
    return None


async def _is_damaged(store: Store, kind: LogKind, keys: LogKeys) -> bool:
    try:
        await kind.logs(store).catch_up(keys, Head())
    except (NoSuchRace, NoSuchTournament):
        # One that was cancelled may have expired since it was listed.
        return bool(await store.database.call("EXISTS", keys.log))
    except (BadCopy, ValueError):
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
    touched = [keys.head, keys.log, copy or keys.log, keys.archived]
    touched += {command[1] for command in commands}
    words: list[Argument] = [word for command in commands for word in (len(command), *command)]
    terms = (keys.id, head or "", int(bool(copy)))
    return bool(await store.database.run(_REPAIR, touched, *terms, *words))
