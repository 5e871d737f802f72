"""Undoes what Redis did to races by applying a torn write: see `aof`.

A race's head was set by its last append, and its checksum covers every entry that counts. So a log
is replaced only by entries that match that checksum, and a repair never guesses.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import MsgspecError, Struct

from samedeal.hosting import aof
from samedeal.hosting.batches import stream_pages
from samedeal.hosting.progress import with_progress
from samedeal.infra.event_log import Effect, Entry, Head
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Argument, Script
from samedeal.live.entries import decode
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.race.state import Race
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge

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


async def damaged_races(store: Store) -> list[str]:
    """The races whose log does not match its head."""
    race_ids = await _race_ids(store)
    return [
        race_id
        for race_id in with_progress("Checking logs", race_ids)
        if await _is_damaged(store, RaceKeys(race_id))
    ]


def entries_written(aof_folder: Path, race_ids: Collection[str]) -> dict[str, list[Entry]]:
    """What the append-only files add to these logs. Raises `OSError`.

    A stream refuses an entry whose id is below its last. So after a torn write of several entries,
    an acknowledged one may be only here.
    """
    races = {RaceKeys(race_id).log.encode(): race_id for race_id in race_ids}
    written = defaultdict(list)
    for name, *arguments in aof.read_commands(aof_folder) if races else ():
        if name.upper() == b"XADD" and arguments[0] in races:
            written[races[arguments[0]]].append((arguments[1], arguments[-1]))
    return written


async def repair_log(store: Store, race_id: str, written: Sequence[Entry]) -> Repair | None:
    """None if the entries that the head stands for cannot be found. Then nothing is changed."""
    keys = RaceKeys(race_id)
    copy = keys.shared(f"damaged:{race_id}:{store.clock.now()}")
    while True:
        head: bytes | None = await store.database.call("GET", keys.head)
        stored = await _stored_entries(store, keys)
        entries = _acknowledged(head, stored, written)
        if entries is None:
            return None
        commands: list[Effect] = [("XADD", keys.log, each, "e", value) for each, value in entries]
        if race := _judged(entries):
            commands += [("SET", keys.head, bytes(Head().after(entries)))]
            commands += store.logs.effects(keys, None, race)
        elif entries:
            return None
        if await _run(store, keys, head, commands, copy):
            removed, restored = set(stored) - set(entries), set(entries) - set(stored)
            return Repair(len(entries), len(removed), len(restored), copy)


async def repair_indexes(store: Store) -> None:
    """A write that was torn after its head leaves a sound log with a wrong deadline or listing."""
    for keys in map(RaceKeys, with_progress("Checking indexes", await _race_ids(store))):
        with suppress(NoSuchRace, NeedsNewerVersion, ValueError):
            tail = await store.logs.catch_up(keys, Head())
            if race := _judged(tail.entries):
                commands = list(store.logs.effects.index(keys, None, race))
                await _run(store, keys, bytes(tail.head), commands)


async def _race_ids(store: Store) -> list[str]:
    """Every race's id, also where only its head is left."""
    heads = {key.rpartition(":")[2] async for key in store.database.scan("sd:{*}:head:*")}
    return sorted(heads | {race_id async for race_id in store.logs.race_ids()})


async def _is_damaged(store: Store, keys: RaceKeys) -> bool:
    try:
        await store.logs.read_entries(keys.id)
    except NoSuchRace:
        # A lobby that was cancelled may have expired since it was listed.
        return bool(await store.database.call("EXISTS", keys.log))
    except ValueError:
        return True
    return False


async def _stored_entries(store: Store, keys: RaceKeys) -> list[Entry]:
    pages = stream_pages(store.database, keys.log)
    return [(entry_id, fields[1]) async for page in pages for entry_id, fields in page]


def _acknowledged(
    head: bytes | None, stored: Sequence[Entry], written: Sequence[Entry]
) -> list[Entry] | None:
    """The entries that match the head's checksum. Of two with one `seq`, the first was torn."""
    if head is None:
        # The first append was torn. One entry alone is no race, so nobody has seen it.
        return list(stored) if len(stored) > 1 else []
    length = int(head.partition(b":")[0])
    for candidates in (stored, [*stored, *written]):
        latest = {int(entry[0].partition(b"-")[0]): entry for entry in candidates}
        entries = [latest[seq] for seq in sorted(latest) if seq <= length]
        if bytes(Head().after(entries)) == head:
            return entries
    return None


def _judged(entries: Iterable[Entry]) -> Race | None:
    with suppress(Impossible, MsgspecError, ValueError, LookupError, TypeError):
        return judge(map(decode, entries))
    return None


async def _run(
    store: Store, keys: RaceKeys, head: bytes | None, commands: Sequence[Effect], copy: str = ""
) -> bool:
    """Runs the commands atomically. With a `copy`, the log is first moved to that key.

    Returns False, and changes nothing, if the head has changed meanwhile.
    """
    touched = [keys.head, keys.log, copy or keys.log, *{command[1] for command in commands}]
    words: list[Argument] = [word for command in commands for word in (len(command), *command)]
    return bool(await store.database.run(_REPAIR, touched, head or "", int(bool(copy)), *words))
