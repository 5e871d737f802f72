"""How a name that its player did not choose reaches every open room, on every node."""

from collections.abc import Mapping

from samedeal.infra.players import NAME_LOCKS
from samedeal.infra.redis.database import Database
from samedeal.protocol.names import BANNED_NAME, ERASED_NAME

# A message is the id of a player who was banned, unbanned, erased or renamed by a moderator, or of
# a tournament that a moderator has renamed or unlisted.
NAME_NEWS = "sd:{players}:name-news"

_PLACEHOLDERS = frozenset((BANNED_NAME, ERASED_NAME))


async def announce_name(database: Database, named_id: str) -> None:
    await database.call("SPUBLISH", NAME_NEWS, named_id)


async def imposed_changes(
    database: Database, shown: Mapping[str, str], stored: Mapping[str, str]
) -> set[str]:
    """The players whose names differ by none of their own doing. Such a name can tell no card."""
    changed = [player for player, name in stored.items() if shown.get(player, name) != name]
    locks = await database.call("SMISMEMBER", NAME_LOCKS, *changed) if changed else []
    return {
        player
        for player, locked in zip(changed, locks, strict=True)
        if locked or not _PLACEHOLDERS.isdisjoint((shown[player], stored[player]))
    }
