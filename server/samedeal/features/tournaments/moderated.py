"""What moderators have changed of tournaments. A log never changes, so it is kept beside it."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from samedeal.features.tournaments.logs import TournamentKeys
from samedeal.infra.redis.database import Database
from samedeal.live.unlisted import unlisted_among

_NAMES = "tournament-names"


class Overrides(NamedTuple):
    name: str | None = None
    unlisted: bool = False


async def set_name(database: Database, tournament_id: str, name: str) -> None:
    await database.call("HSET", TournamentKeys(tournament_id).shared(_NAMES), tournament_id, name)


async def overrides_of(database: Database, ids: Sequence[str]) -> list[Overrides]:
    reads = (database.call("HGET", TournamentKeys(each).shared(_NAMES), each) for each in ids)
    unlisted, *names = await asyncio.gather(unlisted_among(database, ids), *reads)
    return [
        Overrides(name and name.decode(), each in unlisted)
        for each, name in zip(ids, names, strict=True)
    ]
