"""Takes banned and erased players out of their races, and closes their sockets."""

from collections.abc import Iterable

from samedeal.hub.hub import Hub
from samedeal.protocol.to_client import Close
from samedeal.race.commands import Evict
from samedeal.store.keys import RaceKeys, is_id
from samedeal.store.logs import NoSuchRace
from samedeal.store.seats import clear_seat_check, schedule_seat_check


async def check_seats(hub: Hub, race_id: str) -> None:
    """Carry out a seat check that has come due. Raises `Refusal`, and the check then stays due."""
    database, keys = hub.store.database, RaceKeys(race_id)
    try:
        race = await hub.race(race_id)
    except NoSuchRace:
        return await clear_seat_check(database, keys)
    for player in await _barred(hub, race.seat_of):
        race = await hub.command(race_id, player, Evict())
    if race.status == "countdown":
        return await schedule_seat_check(database, keys, race.starts_at)
    return await clear_seat_check(database, keys)


async def check_rooms(hub: Hub, race_ids: Iterable[str]) -> None:
    """Close barred players' sockets, and catch a seat that was taken just as its player was barred.

    Raises `Unavailable`.
    """
    mirrors = [room.mirror for room in map(hub.rooms.get, race_ids) if room]
    viewers = [viewer for mirror in mirrors for viewer in mirror.audience]
    seats = [
        (mirror.keys, seat.player)
        for mirror in mirrors
        if mirror.head.length and not mirror.race.over
        for seat in mirror.race.seats.values()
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
