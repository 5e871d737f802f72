"""The races and tournaments that a moderator has taken off the public lists.

A log never changes once it has ended, so the mark is kept beside it, and every list asks here.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable

from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Database


async def set_unlisted(database: Database, log_id: str, unlisted: bool) -> bool:
    """False if that changes nothing."""
    return bool(await database.call("SADD" if unlisted else "SREM", _key(log_id), log_id))


async def unlisted_among(database: Database, log_ids: Iterable[str]) -> set[str]:
    by_key = defaultdict(list)
    for log_id in log_ids:
        by_key[_key(log_id)].append(log_id)
    reads = (database.call("SMISMEMBER", key, *ids) for key, ids in by_key.items())
    return {
        log_id
        for ids, marks in zip(by_key.values(), await asyncio.gather(*reads), strict=True)
        for log_id, marked in zip(ids, marks, strict=True)
        if marked
    }


def _key(log_id: str) -> str:
    return RaceKeys(log_id).shared("unlisted")
