"""The races that a host finds on their own page."""

from samedeal.features.hosts.index import KEPT_MS, MOST_RACES, index_hosted
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from tests.records.logs import Log, stored


async def hosted(api, player):
    races = (await api.get("/me/races", player)).json()["races"]
    return [(race["id"], race["status"]) for race in races]


async def test_a_host_finds_lobbies_then_running_races_then_those_they_did_not_run_in(api):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "<b>Cy")]
    lobby, running, watched, raced, cancelled = [(await api.create(ann))["id"] for _ in range(5)]
    await api.create(ann, seats=1)
    await api.post(f"/races/{cancelled}/cancel", ann)
    await api.start(running, [ann, bob])
    for race_id, racers in ((watched, [bob, cy]), (raced, [ann, bob])):
        for socket in (await api.start(race_id, racers)).sockets:
            await socket.play(["stop"])

    expected = [(lobby, "waiting"), (running, "racing"), (watched, "finished")]
    assert await hosted(api, ann) == expected
    assert await hosted(api, bob) == []
    assert (await api.get("/me/races")).status_code == 401

    async def page_for(viewer):
        cookie = {"Cookie": f"samedeal={viewer['token']}"}
        return (await api.http.get(f"/p/{ann['id']}", headers=cookie)).text

    own = await page_for(ann)
    assert all(f'href="/r/{race_id}"' in own for race_id, _ in expected)
    assert "&lt;b&gt;Cy" in own
    assert lobby not in await page_for(bob)


async def test_a_race_that_was_handed_on_shows_to_all_its_hosts_until_it_is_cancelled(api):
    players = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    race_id = (await api.create(players[0], seats=3))["id"]
    for host, heir in (players[:2], players[1:]):
        await api.join(race_id, heir)
        await api.request("PATCH", f"/races/{race_id}", host, json={"host": heir["id"]})
    assert [await hosted(api, each) for each in players] == [[(race_id, "waiting")]] * 3
    await api.post(f"/races/{race_id}/cancel", players[2])
    assert [await hosted(api, each) for each in players] == [[]] * 3


async def test_the_list_is_bounded_in_age_and_length_and_keeps_an_older_lobby(api, server):
    ann = await api.player()
    lobby = await api.create(ann)

    async def finished(at):
        log = Log(Settings("munger"), at=at, creator=ann["id"])
        log.start("bob", "cy")
        for racer in ("bob", "cy"):
            log.play(racer, Stop)
        return await stored(server, log)

    await finished(lobby["created_at"] - KEPT_MS - 60_000)
    assert await hosted(api, ann) == [(lobby["id"], "waiting")]
    later = [await finished(lobby["created_at"] + each) for each in range(MOST_RACES)]
    assert [race_id for race_id, _ in await hosted(api, ann)] == [lobby["id"], *later[:0:-1]]


async def test_a_hosts_set_is_trimmed_and_expires(backstage):
    database, keys = backstage.store.database, RaceKeys(new_id())
    race = Log(Settings("munger"), creator=new_id()).race
    for number in range(MOST_RACES + 1):
        keys.id = str(number)
        for effect in index_hosted(keys, race):
            await database.call(*effect)
    assert await database.call("ZCARD", effect[1]) == MOST_RACES
    assert 0 < await database.call("PTTL", effect[1]) <= KEPT_MS
