"""Finds players by part of a name, whatever its case, accents or invisible characters, or by id."""

import asyncio
from heapq import nsmallest

from msgspec.structs import asdict

from samedeal.features.accounts.devices import Devices
from samedeal.features.members.invitations import Invitations
from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.wire import FoundPlayer, FoundPlayers, PlayerStanding
from samedeal.infra.keys import is_id
from samedeal.infra.players import BANS
from samedeal.live.store import Store
from samedeal.protocol.names import plain_name

MOST_FOUND = 50


def id_in(id_or_address: str) -> str:
    """The last part of its path that could be an id. Empty if none could."""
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
        banned = await _described(store, [each.decode() for each in some])
        return FoundPlayers(sorted(banned, key=lambda each: each.name), total)
    names, wanted_id = await matching(store, text), id_in(text)
    best = nsmallest(
        MOST_FOUND, names, key=lambda each: (each != wanted_id, len(names[each]), names[each])
    )
    return FoundPlayers(await _described(store, best), len(names))


async def _described(store: Store, ids: list[str]) -> list[FoundPlayer]:
    devices, invitations = Devices(store.database), Invitations(store.database, store.clock)

    async def describe(player: PlayerStanding) -> FoundPlayer:
        seen_at = max((each.used_at for each in await devices.of(player.id)), default=0) or None
        admission = await invitations.admission_of(player.id)
        return FoundPlayer(**asdict(player), seen_at=seen_at, admission=admission)

    return await asyncio.gather(*map(describe, await standings(store.database, ids)))
