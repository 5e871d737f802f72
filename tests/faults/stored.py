"""Reads logs from Redis or the archive as the manual describes them, with none of the server's
code for either. Only the connection and the decoding of one event are borrowed.
"""

import asyncio
import gzip
from zlib import crc32

from msgspec import msgpack

from samedeal.features.tournaments.logs import CODEC as TOURNAMENT_CODEC
from samedeal.live.entries import CODEC as RACE_CODEC

_KINDS = {"race": ("head", RACE_CODEC), "tournament": ("tournament-head", TOURNAMENT_CODEC)}


class StoredLogs:
    """`breaches` has what was wrong with the logs that were read."""

    def __init__(self, database, archive=None):
        self.breaches = []
        self.archived = 0
        self._call, self._scan = database.call, database.scan
        self._archive = archive

    async def read_all(self, kind):
        """The events of each log, by id. Redis comes first, since logs move from there."""
        logs = {}
        for key in {key async for key in self._scan(f"sd:{{*}}:{kind}:*")}:
            head = await self._call("GET", key.replace(f":{kind}:", f":{_KINDS[kind][0]}:"))
            if stream := await self._call("XRANGE", key, "-", "+"):
                entries = [(entry_id, fields[1]) for entry_id, fields in stream]
                logs[key.rpartition(":")[2]] = self._events(kind, key, head, entries)
        for partition in range(64):
            found = await self._call("HGETALL", f"sd:{{{partition}}}:archived-{kind}s")
            for log_id, head in zip(map(bytes.decode, found[::2]), found[1::2], strict=True):
                if await self._call("EXISTS", f"sd:{{{partition}}}:{kind}:{log_id}"):
                    self.breaches.append(("archive", f"{kind} {log_id} is in Redis too"))
                logs[log_id] = await asyncio.to_thread(self._read_copy, kind, log_id, head)
                self.archived += 1
        return logs

    async def still_in_redis(self, race_ids):
        keys = {each: f"sd:{{{crc32(each.encode()) % 64}}}:race:{each}" for each in race_ids}
        return [each for each, key in keys.items() if await self._call("EXISTS", key)]

    def _read_copy(self, kind, log_id, head):
        name = f"{kind}s/{log_id[:2]}/{log_id}-{head.decode().replace(':', '-')}.msgpack.gz"
        try:
            _format, _id, entries = msgpack.decode(gzip.decompress(self._archive.read(name)))
        except (OSError, EOFError) as error:
            self.breaches.append(("archive", f"{name} cannot be read: {error!s:.80}"))
            return []
        return self._events(kind, name, head, entries)

    def _events(self, kind, where, head, entries):
        """A log that is still growing may be longer than the head that was read before it."""
        length = int(head.partition(b":")[0]) if head else len(entries)
        checksum = crc32(b"".join(entry_id + value for entry_id, value in entries[:length]))
        if head != b"%d:%d" % (length, checksum):
            self.breaches.append(("heads", f"{where} does not match its head, {head}"))
        return [_KINDS[kind][1].decode(tuple(entry)) for entry in entries]
