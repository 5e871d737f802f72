"""Finds players by part of a name, whatever its case, accents or invisible characters, or by id."""

from heapq import nsmallest

from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.wire import FoundPlayers
from samedeal.infra.keys import is_id
from samedeal.infra.players import BANS
from samedeal.live.store import Store
from samedeal.protocol.names import plain_name

MOST_FOUND = 50


def id_in(id_or_address: str) -> str:
    """The last part of its path that could be an id, or "" if none could."""
    path = id_or_address.strip().partition("#")[0].partition("?")[0]
    return next(filter(is_id, reversed(path.split("/"))), "")


async def matching(store: Store, text: str) -> dict[str, str]:
    """Each match's name, by id. A page of names is read at a time, so that moves go between."""
    wanted, wanted_id = plain_name(text), id_in(text)
    return {
        player_id: name
        async for player_id, name in store.players.everyone()
        if player_id == wanted_id or wanted in plain_name(name)
    }


async def find_players(store: Store, text: str) -> FoundPlayers:
    """The closest matches first. Without any text, the banned players."""
    if not text.strip():
        total = await store.database.call("SCARD", BANS)
        some = await store.database.call("SRANDMEMBER", BANS, MOST_FOUND)
        banned = await standings(store.database, [each.decode() for each in some])
        return FoundPlayers(sorted(banned, key=lambda each: each.name), total)
    names, wanted_id = await matching(store, text), id_in(text)
    best = nsmallest(
        MOST_FOUND, names, key=lambda each: (each != wanted_id, len(names[each]), names[each])
    )
    return FoundPlayers(await standings(store.database, best), len(names))
