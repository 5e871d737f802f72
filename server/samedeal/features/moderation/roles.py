"""Who the moderators are. The role is read for each request, so losing it takes effect at once."""

import asyncio
from collections.abc import Sequence

from samedeal.features.moderation.wire import PlayerStanding
from samedeal.infra.players import BANS, BOTS, MODERATORS, NAME_LOCKS, NAMES, Players
from samedeal.infra.redis.database import Database
from samedeal.protocol.errors import Refusal


async def require_moderator(players: Players, viewer: str | None) -> str:
    if viewer is None or not await players.is_moderator(viewer):
        raise Refusal.of("moderators_only")
    return viewer


async def set_moderator(database: Database, player_id: str, wanted: bool) -> bool:
    """False if that changes nothing."""
    return bool(await database.call("SADD" if wanted else "SREM", MODERATORS, player_id))


async def all_moderators(database: Database) -> list[PlayerStanding]:
    ids = [each.decode() for each in await database.call("SMEMBERS", MODERATORS)]
    return sorted(await standings(database, ids), key=lambda each: each.name)


async def standings(database: Database, ids: Sequence[str]) -> list[PlayerStanding]:
    """In the same order, but for those who are no players."""
    if not ids:
        return []
    names, *sets = await asyncio.gather(
        database.call("HMGET", NAMES, *ids),
        *(database.call("SMISMEMBER", key, *ids) for key in (BOTS, BANS, NAME_LOCKS, MODERATORS)),
    )
    return [
        PlayerStanding(player_id, name.decode(), *map(bool, flags))
        for player_id, name, *flags in zip(ids, names, *sets, strict=True)
        if name
    ]
