"""Races against a ghost: the verdict, who learns of it, and results from before it was kept."""

import asyncio

import pytest
from msgspec import msgpack
from msgspec.structs import astuple

from samedeal.cli.export import export
from samedeal.cli.import_ import import_
from samedeal.features.ghosts.challenges import ChallengeLists
from samedeal.features.ghosts.ghosts import ghost_verdict
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.log import RESULTS, SERIALS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.features.results.verifier import ResultVerifier
from samedeal.infra.keys import RaceKeys
from tests.support.clients import bearer, eventually
from tests.support.commands import succeed
from tests.support.runs import against, alone, beside_a_bot, practice
from tests.support.seasons import derived, open_node, put
from tests.support.servers import RedisServer

WON = None


@pytest.mark.parametrize(
    ("ghost", "racer", "places"),
    [
        ((WON, 60_000), (WON, 59_999), (1, 2)),
        ((WON, 60_000), (WON, 60_001), (2, 1)),
        ((WON, 60_000), (WON, 60_000), (1, 1)),
        ((WON, 599_000), (60, 1000), (2, 1)),
        ((20, 1000), (40, 9000), (1, 2)),
        ((20, 5000), (20, 4000), (1, 2)),
        ((20, 5000), (20, 6000), (2, 1)),
        ((0, 5000), (0, 6000), (1, 1)),
    ],
)
async def test_a_ghost_is_ranked_as_any_rival_is(api, backstage, ghost, racer, places):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    [source] = await backstage.play(alone(ann["id"], *ghost))
    [race] = await backstage.play(against(source, bob["id"], *racer))

    told = (await api.get(f"/races/{race}/report")).json()["against"]
    [in_history] = (await api.get(f"/players/{bob['id']}/races", bob)).json()["races"]
    [to_owner] = (await api.get("/me/challenges", ann)).json()["races"]
    for verdict in (told, in_history["against"], to_owner):
        assert (verdict["place"], verdict["ghost_place"]) == places


async def test_only_the_owner_and_those_who_have_finished_learn_who_raced(api, backstage):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    [source] = await backstage.play(alone(ann["id"], after_ms=60_000))
    ghost = (await api.post(f"/races/{source}/ghost", ann, json={})).json()
    races = f"/ghosts/{ghost['id']}/races"
    [won, lost] = await backstage.play(against(source, bob["id"]), against(source, bob["id"], 5))
    unfinished = (await api.post(races, cy)).json()["id"]
    [socket] = (await api.start(unfinished, [cy])).sockets

    for viewer in (ann, bob):
        seen = (await api.get(races, viewer)).json()["races"]
        assert [(each["race"], each["name"]) for each in seen] == [(lost, "Bob"), (won, "Bob")]
    for viewer in (cy, None):
        tally = {"url": ghost["url"], "raced": 2, "beaten": 1}
        assert (await api.get(races, viewer)).json() == tally | {"races": None}
        for path in (ghost["url"], f"/p/{ann['id']}"):
            page = await api.http.get(path, headers=bearer(viewer))
            assert not any(secret in page.text for secret in (won, lost, source, "Bob"))
        assert (await api.get(f"/races/{source}/report", viewer)).json()["challenges"] is None
    assert (await api.get(f"/races/{source}/report", ann)).json()["challenges"] == tally
    assert (await api.get(f"/races/{unfinished}/report")).status_code == 409

    await socket.play(["stop"])

    async def listed():
        return (await api.get(races, cy)).json()["races"]

    assert [each["name"] for each in await eventually(listed)] == ["Cy", "Bob", "Bob"]


async def test_a_race_against_a_ghost_whose_log_is_lost_still_counts(node):
    ann, bob = await node.players("Ann Bob")
    source = await put(node.store, alone(ann))
    await node.store.database.call("DEL", RaceKeys(source).log, RaceKeys(source).head)
    [race] = await node.play(against(source, bob))
    assert (await node.counted.of_race(race)).against is None
    assert await ghost_verdict(node.hub, await node.hub.race(race)) is None


async def enter_as_an_earlier_version(node, *logs):
    """Its results had nine fields, and their runs twelve."""
    race_ids = [await put(node.store, log) for log in logs]
    for race_id in race_ids:
        *fields, runs = astuple(await node.services[ResultVerifier].result(race_id))[:9]
        stored = msgpack.encode([*fields, [astuple(run)[:12] for run in runs]])
        position = await node.results.count() + 1
        await node.store.database.call("XADD", RESULTS, f"{position}-0", race_id, stored)
        await node.store.database.call("HSET", SERIALS, race_id, position)
        await node.results.remove_from_outbox(race_id)
    return race_ids


async def earlier_season(node):
    ann, bob, bot = await node.players("Ann Bob Bot")
    [source] = await enter_as_an_earlier_version(node, alone(ann, after_ms=60_000))
    await enter_as_an_earlier_version(
        node, against(source, bob), practice(source, bob, 30), beside_a_bot(bob, bot, 10)
    )
    return ann


async def test_earlier_results_are_brought_up_to_what_a_rebuild_gives_once(node):
    ann = await earlier_season(node)
    received = node.services[ChallengeLists].received_by
    await asyncio.gather(*(node.recorder.count() for _ in range(3)))
    upgraded = await derived(node.store)
    assert [(each.name, each.place) for each in await received(ann, 10)] == [("Bob", 1)]

    await rebuild_results(node.store, EXTENSIONS)
    rebuilt = await derived(node.store)
    # The first result lacks nothing that matters, so it is not judged again.
    del upgraded["amendments"][b"1"], rebuilt["amendments"][b"1"]
    assert upgraded == rebuilt


async def test_a_server_upgrades_by_itself_and_a_backup_keeps_who_raced(node, redis, tmp_path):
    ann = await earlier_season(node)

    async def challenges(of=node):
        return await of.services[ChallengeLists].received_by(ann, 10)

    scoring = asyncio.create_task(node.recorder.run())
    before = await eventually(challenges)
    assert await node.results.count() == 4
    scoring.cancel()
    await asyncio.wait([scoring])

    succeed(export, tmp_path / "backup", "--redis-url", redis.url)
    with RedisServer(tmp_path / "other") as other:
        succeed(import_, tmp_path / "backup", "--redis-url", other.url)
        async with open_node(other.url) as restored:
            assert await challenges(restored) == before
