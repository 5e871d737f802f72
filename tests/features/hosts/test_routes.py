from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Join, Remove
from samedeal.race.creation import Plan
from samedeal.race.host import IDLE_MS, WARNING_MS
from tests.live.test_hub import Inbox, node
from tests.support.clients import eventually


async def lobby(api, **settings):
    host, bob, eve = [await api.player(name) for name in ("Hal", "Bob", "Eve")]
    race_id = (await api.create(host, **{"seats": 4, **settings}))["id"]
    for player in (host, bob, eve):
        await api.join(race_id, player)
    return f"/races/{race_id}", race_id, host, bob, eve


def refusal(response):
    return response.status_code, response.json()["error"]["reason"]


async def test_a_removed_player_is_told_and_cannot_join_again(api):
    path, race_id, host, bob, eve = await lobby(api)
    theirs, others = await api.socket(race_id, eve), await api.socket(race_id, bob)
    assert refusal(await api.request("DELETE", f"{path}/seats/2", bob)) == (403, "host_only")
    assert (await api.request("DELETE", f"{path}/seats/2")).status_code == 401
    for seat in ("4", "-1", "two", "²", "9" * 5000):
        answer = await api.request("DELETE", f"{path}/seats/{seat}", host)
        assert refusal(answer) == (404, "no_seat_numbered")

    assert (await api.request("DELETE", f"{path}/seats/2", host)).status_code == 204
    told = await theirs.until("snapshot")
    assert told["you"] is None
    assert told["race"]["lobby"]["removed"] == [{"player": eve["id"], "name": "Eve"}]
    assert (await others.until("left"))["seat"] == 2
    assert refusal(await api.post(f"{path}/join", eve)) == (403, "removed_by_host")
    await api.request("DELETE", f"{path}/removed/{eve['id']}", host)
    assert await api.join(race_id, eve) == 2


async def test_one_request_changes_all_that_it_names_or_nothing(api):
    path, race_id, host, bob, _ = await lobby(api)
    changes = {"seats": 5, "locked": True, "host": bob["id"]}
    bad = await api.request("PATCH", path, host, json=changes | {"host": "nobody"})
    assert refusal(bad) == (400, "host_must_be_seated")
    assert (await api.race(race_id))["settings"]["seats"] == 4
    assert refusal(await api.request("PATCH", path, bob, json={})) == (403, "host_only")
    assert (await api.request("PATCH", path, host, json={"game": "martha"})).status_code == 400

    race = (await api.request("PATCH", path, host, json=changes)).json()
    assert (race["settings"]["seats"], race["lobby"]["locked"]) == (5, True)
    assert (race["host"]["name"], race["host"]["owner"]) == ("Bob", bob["id"])
    assert refusal(await api.post(f"{path}/join", await api.player())) == (409, "lobby_locked")


async def test_the_role_passes_as_soon_as_the_host_has_left(api):
    path, race_id, host, bob, _ = await lobby(api)
    await api.post(f"{path}/leave", host)
    assert (await api.request("DELETE", f"{path}/seats/2", bob)).status_code == 204
    watching = await api.socket(race_id, bob)
    await api.socket(race_id, host)
    assert (await watching.until("host"))["host"]["name"] == "Hal"


async def test_bots_cannot_fill_a_lobby_over_the_hosts_head(api):
    path, _, host, _, eve = await lobby(api, host_starts=True)
    answer = await api.post(f"{path}/bots", eve, json={"level": "casual"})
    assert refusal(answer) == (403, "bots_chosen_by_host")
    await api.request("PATCH", path, host, json={"locked": True})
    assert (await api.post(f"{path}/bots", host, json={"level": "casual"})).status_code == 201


async def test_a_race_with_a_bot_is_cancelled_in_mid_run(api, backstage):
    host = await api.player()
    race_id = (await api.create(host))["id"]
    await api.post(f"/races/{race_id}/bots", host, json={"level": "expert"})
    [socket] = (await api.start(race_id, [host])).sockets
    await socket.until("progress")
    assert (await api.post(f"/races/{race_id}/cancel", host)).status_code == 204
    assert (await socket.until("cancelled"))["by_host"]
    race, keys = await api.race(race_id), RaceKeys(race_id)
    assert (race["cancelled_by_host"], race["reveal"], race["standings"]) == (True, None, None)

    async def bots_have_stopped():
        return not await backstage.store.database.call("EXISTS", keys.own("bots-lease"))

    await eventually(bots_have_stopped)


async def test_a_warned_run_ends_on_time_with_nobody_connected(redis, monkeypatch):
    async with node(redis) as hub:
        plan = Plan(settings=Settings("munger", seats=1, countdown_s=0), deal="x", creator="host")
        now = hub.store.clock.now
        with monkeypatch.context() as patch:
            patch.setattr(hub.store.clock, "now", lambda: now() - IDLE_MS - WARNING_MS)
            race_id = await hub.create(plan, [("a", Join()), ("a", Ready())])
            patch.setattr(hub.store.clock, "now", lambda: now() - WARNING_MS + 300)
            await hub.command(race_id, "host", Remove(0))
            hub.rooms.pop(race_id).close()

        async def has_ended():
            return (await hub.store.logs.read(race_id))[-1].__struct_config__.tag == "finished"

        await eventually(has_ended)


async def test_a_host_on_another_node_keeps_a_lobby_open(redis):
    async with node(redis) as one, node(redis) as other:
        plan = Plan(settings=Settings("munger"), deal="x", creator="host", lobby_ms=60_000)
        now = one.store.clock.now
        one.store.clock.now = lambda: now() - 31_000
        race_id = await one.create(plan)
        one.store.clock.now, inbox = now, Inbox()
        await one.connect(race_id, None, inbox)
        await other.connect(race_id, "host", Inbox())

        async def extended():
            return [each.start_by for each in inbox.messages if hasattr(each, "start_by")]

        [start_by], keys = await eventually(extended), RaceKeys(race_id)
        assert start_by >= inbox.messages[0].race.start_by + 31_000
        deadline = await one.store.database.call("ZSCORE", keys.shared("deadlines"), race_id)
        assert float(deadline) == start_by
