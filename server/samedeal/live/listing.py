"""The listed races, from summaries that each append keeps current."""

import asyncio

from msgspec import msgpack

from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.infra.players import Players
from samedeal.infra.redis.database import Database
from samedeal.protocol.api import ListedRace, ListedSeat, Listing
from samedeal.race.state import Race
from samedeal.race.views import race_url

LATELY = 12
# Until when each listed lobby has somebody in it. One that nobody has opened yet has no entry.
ATTENDED_UNTIL = "viewers:lobbies"
# A lobby stays listed for this long after its last socket has closed, so a reload does not hide it.
LINGER_MS = 3000
_SAMPLE = 24

_read_summary = msgpack.Decoder(ListedRace).decode


def summarize(race_id: str, race: Race) -> bytes:
    """Names stay out of it, as they stay out of the log."""
    places = {each.seat: each.place for each in race.standings} or dict.fromkeys(race.seats)
    seats = [
        ListedSeat(seat.player, "", seat.bot, seat.status, place, seat.time_ms)
        for number, place in places.items()
        for seat in (race.seats[number],)
    ]
    at = race.at if race.over else race.starts_at or race.created.at
    game, capacity = race.created.game, race.settings.seats
    return msgpack.encode(
        ListedRace(race_id, race_url(race_id), game, race.status, race.rated, at, capacity, seats)
    )


async def read_listing(database: Database, players: Players, now: int) -> Listing:
    pages = await asyncio.gather(*(_summaries(database, each, now) for each in PARTITIONS))
    races = sorted((race for page in pages for race in page), key=lambda race: -race.at)
    listing = Listing(
        open=[race for race in races if race.status == "waiting" and not race.rated][:LATELY],
        racing=[race for race in races if race.status in ("countdown", "racing")][:LATELY],
        finished=[race for race in races if race.status == "finished"][:LATELY],
    )
    shown = listing.open + listing.racing + listing.finished
    seats = [seat for race in shown for seat in race.seats]
    names = await players.names({seat.player for seat in seats})
    for seat in seats:
        seat.name = names[seat.player]
    return listing


async def _summaries(database: Database, partition: int, now: int) -> list[ListedRace]:
    # A sample, so that the home page costs the same however busy the server is.
    live = await database.call(
        "HRANDFIELD", partition_key(partition, "listed"), _SAMPLE, "WITHVALUES"
    )
    lately = await database.call("LRANGE", partition_key(partition, "lately"), 0, -1)
    races = {race.id: race for race in map(_read_summary, [*live[1::2], *lately])}
    if lobbies := [race.id for race in races.values() if race.status == "waiting"]:
        times = await database.call("HMGET", partition_key(partition, ATTENDED_UNTIL), *lobbies)
        for race_id, attended_until in zip(lobbies, times, strict=True):
            if attended_until and int(attended_until) < now:
                del races[race_id]
    return list(races.values())
