import pytest
from msgspec.structs import replace

from samedeal.features.tournaments.directory import Directory
from samedeal.features.tournaments.index import MOST_LISTED, index
from samedeal.features.tournaments.logs import TournamentKeys
from samedeal.infra.keys import new_id
from samedeal.tournament.commands import End, Enter, Remove, Withdraw
from samedeal.tournament.state import IDLE_MS
from samedeal.tournament.transitions import begin, evolve
from tests.features.tournaments.support import ROUND, cup, open_races
from tests.support.clients import eventually
from tests.tournament.playing import START, Driven

HOUR = 3_600_000


async def kept(store, driven, organiser=None, at_once=False):
    """Index it event by event as its appends would, or at once as a rebuild does."""
    organiser = organiser or (await store.players.add("Olga")).id
    keys, states = TournamentKeys(new_id()), [begin(replace(driven.events[0], organiser=organiser))]
    for event in driven.events[1:]:
        states.append(evolve(states[-1], event))
    steps = [(None, states[-1])] if at_once else zip([None, *states], states, strict=False)
    for before, state in steps:
        for effect in index(keys, before, state):
            await store.database.call(*effect)
    return keys.id


def ids(tournaments):
    return [each.id for each in tournaments]


async def test_tonights_event_is_not_crowded_out(store):
    def listed(players="", **rules):
        return Driven(players, listed=True, **rules)

    busy = (await store.players.add("Busy")).id
    for days in range(2, 10):
        await kept(store, listed(starts_at=START + days * 24 * HOUR))
        await kept(store, listed())
    eager = [await kept(store, listed(starts_at=START + minute), busy) for minute in (1, 2, 3)]
    tonight = await kept(store, listed(starts_at=START + 8 * HOUR))
    await kept(store, Driven("ab", starts_at=START + HOUR))
    running = await kept(store, listed("ab").start())
    finished = await kept(store, listed("ab").start().race({"a": 2, "b": 1}))
    await kept(store, listed("ab", rounds=2).start().race({"a": 2, "b": 1}).wait(IDLE_MS))

    directory = Directory(store)
    listing = await directory.read_listing(START)
    assert (ids(listing.coming)[:3], len(listing.coming)) == ([*eager[:2], tonight], MOST_LISTED)
    assert (ids(listing.running), ids(listing.finished)) == ([running], [finished])
    later = await directory.read_listing(START + 4 * HOUR)
    assert (later.coming[0].id, later.running) == (tonight, [])
    assert all(each.next_round_at for each in later.coming)
    await store.players.set_banned(busy, True)
    assert (await directory.read_listing(START)).coming[0].id == tonight


@pytest.mark.parametrize("at_once", [False, True])
async def test_own_events_and_podiums_follow_from_the_log(store, at_once):
    directory, boss = Directory(store), (await store.players.add("Olga")).id
    waiting, cancelled = Driven("abc"), Driven("abc")
    waiting.do("b", Withdraw())
    waiting.do("boss", Remove("c"))
    cancelled.do("boss", End())
    farm = Driven("abcde", listed=True)
    farm.do("bot", Enter(bot=True))
    farm.start().race({"a": 9, "b": 8, "bot": 1, "c": None, "d": None})
    real = Driven("abcd").wait(1).start().race({"a": 7, "b": 8, "c": 9, "d": 1})
    waiting, _, farm, real = [
        await kept(store, each, boss, at_once) for each in (waiting, cancelled, farm, real)
    ]
    own = [ids(await directory.own(player)) for player in (boss, "a", "b", "c")]
    assert own == [[waiting], [waiting], [], []]

    async def podiums(player, viewer):
        found = await directory.podiums(player, viewer)
        return [(each.id, each.place, each.people, each.bots, each.medal) for each in found]

    assert await podiums("a", "a") == [(real, 3, 4, 0, True), (farm, 1, 2, 1, False)]
    assert await podiums("a", None) == [(farm, 1, 2, 1, False)]
    assert await podiums("d", "d") == []


@pytest.mark.parametrize("listed", [True, False])
async def test_pages_name_an_event_to_strangers_only_if_it_is_listed(api, listed):
    rules = {"name": "<i>Owls</i>", "listed": listed, "rounds": [ROUND | {"listed": True}]}
    event = await cup(api, names=("Ann", "Bob"), **rules)
    ann, bob = event.players

    async def page(player, viewer):
        cookie = {"Cookie": f"samedeal={viewer['token']}"} if viewer else {}
        return (await api.http.get(f"{api.url}/p/{player['id']}", headers=cookie)).text

    assert [
        each["id"] for each in (await api.get("/me/tournaments", ann)).json()["tournaments"]
    ] == [event.id]
    assert event.id in await page(ann, ann)
    assert event.id not in await page(ann, bob)

    [race] = open_races(await event.start(1))
    await api.post(f"/races/{race['id']}/leave", bob)
    await event.play(race | {"players": [ann["id"]]}, ann)

    async def history():
        return (await api.get(f"/players/{ann['id']}/races", ann)).json()["races"]

    async def finished():
        return (await api.get("/tournaments")).json()["finished"]

    [past] = await eventually(history)
    assert past["tournament"]["url"] == f"/t/{event.id}"
    await event.until(lambda view: view["status"] == "finished")
    own, public = await page(ann, ann), await page(ann, None)
    assert own.count("&lt;i&gt;Owls") == 2
    assert "small field" in own
    assert ("Tournament race" in public, "Practice" in public) == (True, False)
    assert (event.id in public, "Owls" in public) == (listed, listed)
    assert len((await api.get(f"/players/{ann['id']}/podiums")).json()["podiums"]) == listed
    if listed:
        assert (await eventually(finished))[0]["winners"] == [{"player": ann["id"], "name": "Ann"}]
        assert event.id in (await api.http.get(f"{api.url}/")).text
