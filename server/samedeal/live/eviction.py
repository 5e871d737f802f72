"""Takes barred players (banned or erased) out of their races."""

from collections.abc import Iterable

from samedeal.infra.keys import RaceKeys, is_id
from samedeal.infra.seats import SEAT_CHECK, schedule_seat_check
from samedeal.live.hub import Hub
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


async def check_rooms(hub: Hub, race_ids: Iterable[str]) -> None:
    """Catch a seat that was taken just as its player was barred. Raises `Unavailable`."""
    rooms = [room for room in map(hub.rooms.get, race_ids) if room]
    seats = [
        (room.keys, seat.player)
        for room in rooms
        if room.head.length and not room.state.over
        for seat in room.state.seats.values()
        if seat.time_ms is None
    ]
    barred = await _barred(hub, (player for _, player in seats))
    for keys in {keys for keys, player in seats if player in barred}:
        await schedule_seat_check(hub.store.database, keys, 0)


async def _barred(hub: Hub, players: Iterable[str]) -> set[str]:
    """A log may name a player by any text, but only one with an id can have been barred here."""
    ids = {player for player in players if is_id(player)}
    return await hub.store.players.barred(ids) if ids else set()
