"""A series is found from any of its races, whatever has become of the others."""

import asyncio

import pytest
from msgspec import msgpack

from samedeal.features.series.reader import SeriesReader
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import RACES_A_SERIES
from samedeal.race.commands import Cancel
from tests.features.series.chains import store_chain
from tests.features.series.test_rematches import finished, rematch


def score(series):
    return [(each.place, each.name, each.wins) for each in series.standings]


async def test_a_winner_ends_a_series_and_names_are_read_each_time(node):
    ann, bob = players = await node.players("Ann Bob")
    ids = await store_chain(node.store, players, [ann, bob, bob, ann], first_to=2)
    reader = node.services[SeriesReader]

    first, *others = await asyncio.gather(*map(reader.read, ids[:3]))
    assert others == [first, first]
    assert (first.id, first.current, first.next, first.winner) == (ids[0], ids[2], ids[3], bob)
    assert [(race.number, race.winner) for race in first.races] == [(1, ann), (2, bob), (3, bob)]
    assert score(first) == [(1, "Bob", 2), (2, "Ann", 1)]
    assert await reader.latest(ids[0]) == (ids[3], True)

    await node.store.players.rename(ann, "Annie")
    second = await reader.read(ids[3])
    assert (second.first_to, second.winner, second.next) == (2, None, None)
    assert score(second) == [(1, "Annie", 1), (2, "Bob", 0)]
    assert (await reader.read(ids[0])).races[0].results[0].name == "Annie"


async def test_an_older_chain_goes_on_and_is_cut_at_the_longest_series(node):
    players = await node.players("Ann Bob")
    length = RACES_A_SERIES + 2
    ids = await store_chain(node.store, players, players[:1] * length, unnamed=length - 1)
    reader = node.services[SeriesReader]

    first = await reader.read(ids[0])
    assert ([race.id for race in first.races], first.next) == (ids[:-2], ids[-2])
    assert await reader.latest(ids[0]) == (ids[-2], False)
    rest = await reader.read(ids[-1])
    assert [race.id for race in rest.races] == ids[-2:]
    assert score(rest) == [(1, "Ann", length), (2, "Bob", 0)]
    assert not node.hub.rooms


async def test_races_that_cannot_be_read_cost_nobody_a_win(node):
    players = await node.players("Ann Bob")
    ids = await store_chain(node.store, players, players[:1] * 5)
    reader, call = node.services[SeriesReader], node.store.database.call
    await reader.read(ids[0])
    damaged, gone, newer = map(RaceKeys, ids[1:4])
    await call("SET", damaged.head, "3:1")
    await call("DEL", gone.head, gone.log)
    await store_newer_event(node.store, newer)

    series = await reader.read(ids[0])
    assert [(race.id, race.status) for race in series.races] == [
        (ids[0], "finished"),
        (ids[1], "unreadable"),
        (ids[3], "unreadable"),
        (ids[4], "finished"),
    ]
    assert score(series) == [(1, "Ann", 5), (2, "Bob", 0)]

    await store_newer_event(node.store, RaceKeys(ids[4]))
    with pytest.raises(Refusal, match="needs a newer Samedeal"):
        await reader.read(ids[4])


async def store_newer_event(store, keys):
    head = (await store.logs.catch_up(keys, Head())).head
    entry = b"%d-0" % (head.length + 1), msgpack.encode([99, 0])
    await store.database.call("XADD", keys.log, entry[0], "e", entry[1])
    await store.database.call("SET", keys.head, bytes(head.after([entry])))


async def test_the_link_outlasts_replaced_and_cancelled_lobbies(api, backstage):
    first = await finished(api, ("Ann", "Bob"), first_to=1)
    ann, bob = first.players

    async def series_at(race_id):
        series = (await api.get(f"/series/{race_id}")).json()
        current = await api.http.get(f"/s/{race_id}/current")
        return series["id"], series["next"], current.headers["location"].removeprefix("/r/")

    replaced = (await rematch(api, first.id, bob)).json()["id"]
    cancelled = (await rematch(api, first.id, ann, game="martha")).json()["id"]
    assert await series_at(first.id) == (first.id, cancelled, cancelled)
    assert await series_at(replaced) == (cancelled, None, cancelled)
    assert await backstage.store.database.call("PTTL", RaceKeys(replaced).successor) > 0
    await backstage.store.database.call("DEL", RaceKeys(replaced).head, RaceKeys(replaced).log)
    assert await series_at(replaced) == (cancelled, None, cancelled)
    assert (await api.http.get(f"/s/{replaced}")).headers["location"] == f"/s/{cancelled}"

    await backstage.hub.command(cancelled, ann["id"], Cancel())
    for race_id in (first.id, replaced, cancelled):
        assert await series_at(race_id) == (first.id, None, first.id)
    standing = (await rematch(api, first.id, bob)).json()["id"]
    assert await series_at(cancelled) == (standing, None, standing)


async def test_a_running_race_has_no_results_and_the_page_has_a_preview(api):
    first = await finished(api, ("<Ann>", "Bob"), first_to=3)
    second = (await rematch(api, first.id, first.players[0])).json()["id"]
    await api.start(second, first.players)

    races = (await api.get(f"/series/{second}")).json()["races"]
    assert [(race["status"], bool(race["results"])) for race in races] == [
        ("finished", True),
        ("racing", False),
    ]
    page = (await api.http.get(f"/s/{first.id}")).text
    assert 'og:title" content="Bob leads 1\N{EN DASH}0"' in page
    assert "First to 3. 1 race of Munger. Bob 1, &lt;Ann&gt; 0." in page
    assert "<Ann>" not in page
    assert (await api.http.get(f"/s/{second}/qr.svg")).headers["content-type"] == "image/svg+xml"


@pytest.mark.parametrize("missing", [new_id(), "no such:id"], ids=["unknown", "malformed"])
async def test_a_wrong_link_says_so(api, missing):
    assert (await api.get(f"/series/{missing}")).json()["error"]["reason"] == "no_such_series"
    for path in ("", "/current", "/qr.svg", "/overlay"):
        assert (await api.http.get(f"/s/{missing}{path}")).status_code == 404


async def test_a_lobby_that_keeps_strangers_out_is_not_advertised(api):
    first = await finished(api, ("Ann", "Bob"), listed=True)
    ann, bob = first.players
    race = (await rematch(api, first.id, ann)).json()

    async def advertised():
        listed = [each["id"] for each in (await api.get("/races")).json()["open"]]
        return race["id"] in listed, "1 seat free" in (await api.http.get(race["url"])).text

    assert await advertised() == (False, False)
    await api.post(f"/races/{race['id']}/leave", bob)
    assert await advertised() == (True, True)
    await api.request("PATCH", f"/races/{race['id']}", ann, json={"locked": True})
    assert await advertised() == (False, False)
