"""Takes barred players (banned or erased) out of their races, and closes their sockets."""

from collections.abc import Iterable

from samedeal.infra.keys import RaceKeys, is_id
from samedeal.infra.seats import SEAT_CHECK, schedule_seat_check
from samedeal.live.hub import Hub
from samedeal.protocol.to_client import Close
from samedeal.race.commands import Evict
from samedeal.race.state import Race


async def check_seats(hub: Hub, keys: RaceKeys, race: Race) -> None:
    """Evict a race's barred players. If it raises `Refusal`, the seat check stays due."""
    for player in await _barred(hub, race.expected):
        race = await hub.command(keys.id, player, Evict())
    if race.status == "countdown":
        # Nobody can be evicted during a countdown, so check again at the start.
        await schedule_seat_check(hub.store.database, keys, race.starts_at)
    else:
        await hub.store.database.call("ZREM", keys.shared("deadlines"), keys.id + SEAT_CHECK)


async def close_sockets(hub: Hub, players: Iterable[str]) -> None:
    """Close this node's sockets of those of the players who are barred. Raises `Unavailable`."""
    if barred := await _barred(hub, players):
        for room in (*hub.rooms.values(), *hub.other_rooms.values()):
            for viewer in room.audience:
                if viewer.player in barred:
                    viewer.link.close(Close.UNAUTHORIZED)


async def check_rooms(hub: Hub, race_ids: Iterable[str]) -> None:
    """Close barred players' sockets, and catch a seat that was taken just as its player was barred.

    Raises `Unavailable`.
    """
    rooms = [room for room in map(hub.rooms.get, race_ids) if room]
    viewers = [viewer for room in rooms for viewer in room.audience]
    seats = [
        (room.keys, seat.player)
        for room in rooms
        if room.head.length and not room.state.over
        for seat in room.state.seats.values()
        if seat.time_ms is None
    ]
    players = [viewer.player for viewer in viewers] + [player for _, player in seats]
    barred = await _barred(hub, players)
    for viewer in viewers:
        if viewer.player in barred:
            viewer.link.close(Close.UNAUTHORIZED)
    for keys in {keys for keys, player in seats if player in barred}:
        await schedule_seat_check(hub.store.database, keys, 0)


async def _barred(hub: Hub, players: Iterable[str | None]) -> set[str]:
    """A log may name a player by any text, but only one with an id can have been barred here."""
    ids = {player for player in players if player and is_id(player)}
    return await hub.store.players.barred(ids) if ids else set()
