import asyncio
from functools import partial

import pytest
from msgspec.structs import replace

from samedeal.features.deals.dealer import Dealer
from samedeal.features.series import planning
from samedeal.features.series.rematches import Rematches
from samedeal.protocol.limits import RACES_A_SERIES
from samedeal.protocol.settings import NextRace, Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.events import Series
from samedeal.race.policies import DAILY
from samedeal.race.series import next_series
from samedeal.web.config import Config
from samedeal.web.offer import Offer
from tests.live.test_hub import node
from tests.race.playing import START, Driven
from tests.support.clients import Api, eventually
from tests.support.servers import Server

ANY = {"deal": "any"}


async def finish(running, winner=None):
    """The winner, by seat, plays until their score is ahead. Returns the `finished` message."""
    for number, socket in enumerate(running.sockets):
        await socket.play(["t1-t3", "stop"] if number == winner else ["stop"])
    return await running.sockets[0].until("finished")


async def finished(api, names=("Ann", "Bob", "Cy"), **settings):
    running = await api.running(names, **settings)
    await finish(running, winner=1)
    return running


async def rematch(api, race_id, player, **settings):
    return await api.post(f"/races/{race_id}/rematch", player, json=settings)


def refusal(response):
    return response.status_code, response.json()["error"]["reason"]


async def test_a_rematch_keeps_its_host_and_its_racers_seats(api):
    first = await finished(api)
    (ann, bob, cy), stranger = first.players, await api.player("Eve")
    race = (await rematch(api, first.id, cy)).json()
    path = f"/races/{race['id']}"
    assert race["creator"] == race["host"]["player"] == ann["id"]
    assert race["series"] == {
        "id": first.id,
        "number": 2,
        "previous": first.id,
        "first_to": None,
        "winner": None,
    }
    assert race["lobby"]["reserved_until"] - race["created_at"] in range(119_000, 120_001)
    assert await api.join(race["id"], cy) == 2
    assert refusal(await api.post(f"{path}/join", stranger)) == (409, "seats_reserved")
    assert refusal(await rematch(api, first.id, stranger)) == (403, "rematch_for_racers")

    await api.post(f"{path}/leave", bob)
    assert await api.join(race["id"], stranger) == 1
    reservations = (await api.race(race["id"]))["lobby"]["reservations"]
    assert [(each["name"], each["status"]) for each in reservations] == [
        ("Ann", "held"),
        ("Bob", "declined"),
    ]


async def test_the_hosts_choice_takes_everybody_along_until_the_countdown(api):
    first = await finished(api)
    ann, bob, cy = first.players
    old = (await rematch(api, first.id, bob)).json()["id"]
    await api.join(old, bob)
    bobs = await api.socket(old, bob)
    assert refusal(await rematch(api, first.id, bob, game="martha")) == (403, "settings_for_host")
    assert (await rematch(api, first.id, bob, game="munger")).json()["id"] == old
    assert refusal(await rematch(api, first.id, ann, seats=2)) == (400, "seats_too_few")
    assert refusal(await rematch(api, first.id, ann, first_to=1)) == (400, "first_to_reached")
    assert refusal(await rematch(api, first.id, ann, gmae="martha")) == (400, "invalid_input")
    assert refusal(await rematch(api, first.id, ann, game="chess")) == (400, "invalid_field")

    race = (await rematch(api, first.id, ann, game="Martha", seats=4, **ANY)).json()
    assert (race["game"], race["settings"]["seats"], race["tally"]) == ("martha", 4, {bob["id"]: 1})
    assert [(seat["seat"], seat["name"]) for seat in race["seats"]] == [(1, "Bob")]
    assert [each["name"] for each in race["lobby"]["reservations"]] == ["Ann", "Cy"]
    assert (await bobs.until("rematch"))["race"] == race["id"]
    await first.sockets[2].until("rematch", race=race["id"])
    assert (await api.race(old))["rematch"] == (await api.race(first.id))["rematch"] == race["id"]
    for asked in (rematch(api, first.id, cy), rematch(api, first.id, ann, game="martha")):
        assert (await asked).json()["id"] == race["id"]

    await api.start(race["id"], [ann, bob, cy, await api.player("Late")])
    assert refusal(await rematch(api, first.id, ann, game="munger")) == (409, "race_started")


async def test_who_sits_one_out_keeps_their_wins_and_passes_the_lock_but_not_who_was_removed(api):
    first = await finished(api)
    (ann, bob, cy), eve = first.players, await api.player("Eve")
    second = (await rematch(api, first.id, ann, **ANY)).json()["id"]
    await api.post(f"/races/{second}/leave", bob)
    await api.join(second, eve)
    await api.request("DELETE", f"/races/{second}/seats/1", ann)
    await api.request("PATCH", f"/races/{second}", ann, json={"locked": True})
    sockets = []
    for player in (ann, cy):
        await api.join(second, player)
        sockets.append(await api.socket(second, player))
        await sockets[-1].send("ready")
        await sockets[-1].until("readied", seat=sockets[-1].snapshot["you"])
    await sockets[0].send("start")
    for socket in sockets:
        await socket.until("started")
        await socket.play(["stop"])

    third = (await rematch(api, second, bob)).json()
    assert (third["tally"], third["series"]["number"]) == ({bob["id"]: 1}, 3)
    join = f"/races/{third['id']}/join"
    assert refusal(await api.post(join, eve)) == (403, "removed_by_host")
    assert refusal(await api.post(join, await api.player())) == (409, "lobby_locked")
    assert await api.join(third["id"], bob) == 1


async def test_first_to_n_names_a_winner_and_the_next_rematch_begins_a_new_series(api):
    running = await api.running(first_to=1)
    ann, bob = running.players
    assert (await finish(running, winner=1))["series_winner"] == bob["id"]
    assert (await api.race(running.id))["series"]["winner"] == bob["id"]
    race = (await rematch(api, running.id, ann, **ANY)).json()
    assert (race["series"]["id"], race["series"]["first_to"], race["tally"]) == (race["id"], 1, {})


async def test_a_cancelled_rematch_is_made_again_with_the_tally_and_the_hosts_choices(api):
    first = await finished(api)
    ann, bob, cy = first.players
    cancelled = (await rematch(api, first.id, ann, game="martha", **ANY)).json()["id"]
    await api.join(cancelled, cy)
    await api.request("DELETE", f"/races/{cancelled}/seats/2", ann)
    await api.post(f"/races/{cancelled}/cancel", ann)
    race = (await rematch(api, first.id, bob)).json()
    assert (race["status"], race["tally"]) == ("waiting", {bob["id"]: 1})
    assert (race["game"], race["lobby"]["removed"][0]["name"]) == ("martha", "Cy")
    assert [each["name"] for each in race["lobby"]["reservations"]] == ["Ann", "Bob"]


async def test_who_has_declined_is_still_shown_so_after_another_game_is_chosen(api):
    first = await finished(api)
    ann, bob, _ = first.players
    old = (await rematch(api, first.id, ann, **ANY)).json()["id"]
    await api.post(f"/races/{old}/leave", bob)
    race = (await rematch(api, first.id, ann, game="martha")).json()
    statuses = {each["name"]: each["status"] for each in race["lobby"]["reservations"]}
    assert statuses == {"Ann": "held", "Bob": "declined", "Cy": "held"}


async def test_a_host_who_hangs_up_half_way_leaves_one_lobby(redis, monkeypatch):
    async with node(redis) as hub:
        plan = Plan(
            settings=Settings("munger", 1, countdown_s=0, deal="any"), deal="x", creator="a"
        )
        first = await hub.create(plan, [("a", Join()), ("a", Ready()), ("a", Stop(1))])
        rematches = Rematches(hub, Dealer(None, None, None, None), Offer(Config(redis_url="")))
        ask = partial(rematches.find_or_create, first, "a", address="", charge=id)
        old, create = await ask(NextRace()), hub.create

        async def hang_up_after(*arguments):
            await create(*arguments)
            asking.cancel()
            await asyncio.sleep(0)

        monkeypatch.setattr(hub, "create", hang_up_after)
        asking = asyncio.create_task(ask(NextRace(game="martha")))

        async def replaced():
            return (await hub.race(old)).cancelled

        assert (await eventually(replaced)).replaced_by == await ask(NextRace())
        assert asking.cancelled()


async def test_a_host_and_a_friend_on_two_nodes_end_up_in_the_hosts_choice(tmp_path, redis):
    with (
        Server(tmp_path / "a", "--redis-url", redis.url) as a,
        Server(tmp_path / "b", "--redis-url", redis.url) as b,
    ):
        async with Api(a.url) as one, Api(b.url) as other:
            for _ in range(8):
                running = await one.running(**ANY)
                await finish(running)
                ann, bob = running.players
                hosts, friends = await asyncio.gather(
                    rematch(one, running.id, ann, game="martha"), rematch(other, running.id, bob)
                )
                chosen, theirs = hosts.json(), await other.race(friends.json()["id"])
                assert chosen["game"] == "martha"
                assert chosen["id"] in (theirs["id"], theirs["rematch"])
                assert (await other.race(running.id))["rematch"] == chosen["id"]


def ended(**plan):
    race = Driven(plan=plan).started("a", "b")
    return race.play("a", "t1-t3", "stop").play("b", "stop").race


def test_a_series_ends_at_its_limit_and_its_rematches_keep_their_origin():
    series = Series(first="first", number=RACES_A_SERIES - 1, origin="origin")
    last, tally = next_series("race", ended(series=series, tally={"c": 3}))
    assert (last.first, last.number, tally) == ("first", RACES_A_SERIES, {"c": 3, "a": 1})
    assert next_series("last", ended(series=last)) == (Series(previous="last", origin="origin"), {})


def test_a_deal_under_embargo_shares_nothing_with_its_rematch():
    race = ended(policy=DAILY, embargo_until=START + 10**6)
    assert next_series("daily", race) == (Series(previous="daily"), {})


@pytest.mark.parametrize(("stored", "dealt"), [("any", "fair"), ("hard", "hard")])
def test_the_deal_after_a_known_one_keeps_a_grade_that_was_asked_for(stored, dealt):
    race = ended(known_deal=True)
    race = replace(race, settings=replace(race.settings, deal=stored))
    assert planning.rematch_of("race", race, "a", ()).settings.deal == dealt


def test_no_seat_is_kept_for_the_banned_and_the_others_move_up_into_a_smaller_lobby():
    draft = planning.rematch_of("race", ended(), "b", barred={"a"})
    smaller = planning.changed(draft, NextRace(seats=1))
    assert (draft.terms.reserved, planning.fitted(smaller).terms.reserved) == ({"b": 1}, {"b": 0})
