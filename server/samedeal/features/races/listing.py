"""The public listing of races, from summaries that each append keeps current."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import monotonic

from msgspec import ValidationError, msgpack

from samedeal.infra.event_log import ATTENDED_UNTIL, LISTED, Effect
from samedeal.infra.keys import PARTITIONS, RaceKeys, partition_key
from samedeal.infra.redis.database import Database
from samedeal.live.store import Store
from samedeal.live.unlisted import unlisted_among
from samedeal.protocol.api import ListedRace, ListedSeat, Listing
from samedeal.race.state import Race
from samedeal.race.views import race_url
from samedeal.rules.games import GAMES

_FINISHED = "lately"
_MOST_SHOWN = 12
_SAMPLE = 24
_READ_EVERY_S = 0.1

# Readers skip it. The entry stays, so that who attends the lobby is known when it opens.
_HIDDEN = msgpack.encode(None)

_read_summary = msgpack.Decoder(ListedRace).decode


def list_race(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.settings.listed and race.over:
        yield "HDEL", keys.shared(LISTED), keys.id
        yield "HDEL", keys.shared(ATTENDED_UNTIL), keys.id
    elif race.settings.listed:
        summary = _HIDDEN if _keeps_strangers_out(race) else _summarize(keys.id, race)
        yield "HSET", keys.shared(LISTED), keys.id, summary


def list_finished_race(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.settings.listed:
        yield "LPUSH", keys.shared(_FINISHED), _summarize(keys.id, race)
        yield "LTRIM", keys.shared(_FINISHED), 0, _MOST_SHOWN - 1


class ListingCache:
    """Reads the listing a few times a second at most, however many visitors ask.

    A caller always gets a read that began after it asked, so nobody misses their own race.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = asyncio.Lock()
        self._read_at = -_READ_EVERY_S
        self._listing = Listing([], [], [])

    async def read(self) -> Listing:
        asked_at = monotonic()
        async with self._reading:
            if self._read_at < asked_at:
                await asyncio.sleep(self._read_at + _READ_EVERY_S - monotonic())
                began_at = monotonic()
                self._listing = await read_listing(self._store, self._store.clock.now())
                self._read_at = began_at
            return self._listing


async def read_listing(store: Store, now: int) -> Listing:
    pages = await asyncio.gather(*(_summaries(store.database, each, now) for each in PARTITIONS))
    races = sorted((race for page in pages for race in page), key=lambda race: -race.at)
    listing = Listing(
        open=[race for race in races if race.status == "waiting"][:_MOST_SHOWN],
        racing=[race for race in races if race.status in ("countdown", "racing")][:_MOST_SHOWN],
        finished=[race for race in races if race.status == "finished"][:_MOST_SHOWN],
    )
    shown = listing.open + listing.racing + listing.finished
    seats = [seat for race in shown for seat in race.seats]
    names = await store.players.names({seat.player for seat in seats})
    for seat in seats:
        seat.name = names[seat.player]
    return listing


async def _summaries(database: Database, partition: int, now: int) -> list[ListedRace]:
    # A sample, so that the home page costs the same however busy the server is.
    live = await database.call(
        "HRANDFIELD", partition_key(partition, LISTED), _SAMPLE, "WITHVALUES"
    )
    finished = await database.call("LRANGE", partition_key(partition, _FINISHED), 0, -1)
    races = {race.id: race for race in _known_races([*live[1::2], *finished])}
    if lobbies := [race.id for race in races.values() if race.status == "waiting"]:
        times = await database.call("HMGET", partition_key(partition, ATTENDED_UNTIL), *lobbies)
        for race_id, attended_until in zip(lobbies, times, strict=True):
            if attended_until and int(attended_until) < now:
                del races[race_id]
    unlisted = await unlisted_among(database, races)
    return [race for race in races.values() if race.id not in unlisted]


def _known_races(summaries: Iterable[bytes]) -> Iterator[ListedRace]:
    """A newer node may have listed a game or a status that this release cannot show."""
    for summary in summaries:
        with suppress(ValidationError):
            if (race := _read_summary(summary)).game in GAMES:
                yield race


def _keeps_strangers_out(race: Race) -> bool:
    held, free = len(race.lobby.held), race.settings.seats - len(race.seats)
    closed = race.policy.seating != "open" or race.lobby.locked or 0 < held == free
    return race.status == "waiting" and closed


def _summarize(race_id: str, race: Race) -> bytes:
    """Names are left out, because a player may be renamed or erased later."""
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
