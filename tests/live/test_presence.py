"""Who is in a lobby, as its viewers and the home page see it from any node."""

from contextlib import aclosing

import pytest

from samedeal.features.races.listing import read_listing
from samedeal.infra.event_log import ATTENDED_UNTIL, LINGER_MS, PRESENCE_LEASE_MS
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Unavailable
from samedeal.live.hub import Hub
from samedeal.live.maintenance import Maintenance
from samedeal.protocol import to_client
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from tests.live.test_hub import Inbox, node
from tests.support.clients import eventually


async def lobby(hub, seats):
    plan = Plan(settings=Settings("munger", listed=True), deal="example", creator="host")
    return await hub.create(plan, seats)


async def is_listed(store, race_id, after_ms=LINGER_MS + 1000):
    listing = await read_listing(store, store.clock.now() + after_ms)
    return race_id in [race.id for race in listing.open]


async def comes_to_be(store, race_id, listed):
    async def check():
        return await is_listed(store, race_id) == listed

    await eventually(check)


async def hears_away(inbox, seats):
    async def check():
        told = [each.seats for each in inbox.messages if isinstance(each, to_client.Away)]
        return told[-1:] == [seats]

    await eventually(check)


async def test_a_racer_is_away_while_no_node_has_their_socket(redis):
    async with node(redis) as one, node(redis) as other:
        race_id = await lobby(one, [("a", Join()), ("bot", Join(True, "expert")), ("bot", Ready())])
        inbox, own = Inbox(), Inbox()
        await one.connect(race_id, None, inbox)
        assert [seat.away for seat in inbox.messages[0].race.seats] == [True, False]

        first = await other.connect(race_id, "a", own)
        assert not own.messages[0].race.seats[0].away
        await hears_away(inbox, [])
        second = await one.connect(race_id, "a", Inbox())
        first.close()
        assert not (await other.view(race_id, None)).seats[0].away
        second.close()
        await hears_away(inbox, [0])

        await one.command(race_id, "a", Ready())
        assert inbox.messages[-1] == to_client.Away([])
        assert not (await other.view(race_id, None)).seats[0].away


async def test_a_listed_lobby_is_hidden_while_its_racers_and_creator_are_gone(redis, store):
    async with node(redis) as one, node(redis) as other:
        race_id = await lobby(one, [("a", Join())])
        await one.connect(race_id, None, Inbox())
        assert await is_listed(store, race_id), "nobody has opened it yet"

        racer = await one.connect(race_id, "a", Inbox())
        creator = await other.connect(race_id, "host", Inbox())
        racer.close()
        await one.race(race_id)
        assert await is_listed(store, race_id)
        creator.close()
        await other.race(race_id)
        assert await is_listed(store, race_id, after_ms=-1000), "a reload must not hide it"
        await comes_to_be(store, race_id, listed=False)

        await other.connect(race_id, "a", Inbox())
        await comes_to_be(store, race_id, listed=True)

    # The nodes have gone without a word.
    assert not await is_listed(store, race_id, after_ms=PRESENCE_LEASE_MS + 1)


async def test_a_visit_between_two_ticks_is_signed_off_before_the_room_is_dropped(store):
    async with aclosing(Hub(store, 60_000)) as hub:
        race_id, maintenance = await lobby(hub, [("a", Join())]), Maintenance(hub)
        await hub.race(race_id)
        for tick in range(5):
            await maintenance.visit_rooms(tick)
        (await hub.connect(race_id, "a", Inbox())).close()

        await maintenance.visit_rooms(5)

        await comes_to_be(store, race_id, listed=False)


@pytest.mark.parametrize("here", [True, False])
async def test_a_report_that_lands_unanswered_is_made_good(store, redis, monkeypatch, here):
    """A socket goes or comes, Redis hears that but its answer is lost, and then it is as before."""
    catch_up = store.logs.catch_up

    async def unanswered(*arguments):
        await catch_up(*arguments)
        raise Unavailable(TimeoutError())

    async with aclosing(Hub(store, 60_000)) as hub:
        race_id = await lobby(hub, [("a", Join())])
        await hub.race(race_id)
        if here:
            (await hub.connect(race_id, "a", Inbox())).close()
        with monkeypatch.context() as patched:
            patched.setattr(store.logs, "catch_up", unanswered)
            with pytest.raises(Unavailable):
                await (hub.race(race_id) if here else hub.connect(race_id, "a", Inbox()))

        await (hub.connect(race_id, "a", Inbox()) if here else hub.race(race_id))

    assert redis.command("HEXISTS", RaceKeys(race_id).viewers, store.node) == here


async def test_a_race_that_is_over_leaves_no_entry_behind(redis):
    async with node(redis, lobby_ms=1500) as hub:
        race_id, inbox = await lobby(hub, [("a", Join())]), Inbox()
        await hub.race(race_id)
        connection = await hub.connect(race_id, "a", inbox)
        await eventually(lambda: inbox.has(4))
        connection.close()
        assert (await hub.race(race_id)).status == "cancelled"

    keys = RaceKeys(race_id)
    assert redis.command("EXISTS", keys.shared(ATTENDED_UNTIL), keys.shared("seated")) == 0


async def test_a_seats_best_round_trip_is_known_on_every_node_while_it_races(redis):
    async def hears(seats):
        async def check():
            told = [each.seats for each in inbox.messages if isinstance(each, to_client.RoundTrips)]
            return told[-1:] == [seats]

        await eventually(check)

    async with node(redis) as one, node(redis) as other:
        plan = Plan(settings=Settings("munger", seats=1, countdown_s=0), deal="example")
        race_id = await one.create(plan, [("a", Join()), ("a", Ready())])
        inbox, phone, laptop = Inbox(), Inbox(), Inbox()
        phone.pings.round_trip_ms, laptop.pings.round_trip_ms = 255, 30
        await one.connect(race_id, None, inbox)
        await other.connect(race_id, "a", phone)
        second = await one.connect(race_id, "a", laptop)
        await hears({0: 20})
        second.close()
        await hears({0: 240})

        assert (phone.pings.measuring, inbox.pings.measuring) == (True, False)
