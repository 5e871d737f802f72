"""Nobody can tell that a race has moved, unless the archive is away."""

import re

import pytest
from websockets.exceptions import InvalidStatus

from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from tests.records.tournaments.cups import ID, Cup
from tests.support.clients import Api, bearer, eventually
from tests.support.servers import Server

_CLOCK = re.compile(r'"(now|server_time)": ?\d+')


async def finish(api, race_id, players):
    running = await api.start(race_id, players)
    for socket in running.sockets:
        await socket.play(["draw", "stop"])
    await running.sockets[0].until("finished")
    for socket in running.sockets:
        await socket.websocket.close()


async def play(api, store):
    """A series of two, a race against a ghost and a tournament. Gives Ann, a race and paths."""
    ann, bob = players = [await api.player(name) for name in ("Ann", "Bob")]
    first = (await api.create(ann, seats=2, listed=True))["id"]
    await finish(api, first, players)
    second = (await api.post(f"/races/{first}/rematch", ann, json={"deal": "any"})).json()["id"]
    await finish(api, second, players)
    ghost = (await api.post(f"/races/{first}/ghost", ann, json={})).json()["id"]
    chase = (await api.post(f"/ghosts/{ghost}/races", bob)).json()["id"]
    await finish(api, chase, [bob])
    cup = Cup([ann["id"], bob["id"]]).play_round()
    await cup.put(store)

    of_a_race = ("", "/record", "/position?seat=0&n=1", "/merits", "/report", "/ratings")
    routes = [f"/races/{r}{tail}" for r in (first, second, chase, *cup.races) for tail in of_a_race]
    routes += [f"/series/{second}", f"/ghosts/{ghost}", f"/ghosts/{ghost}/races"]
    routes += [
        f"/races/{chase}/pace",
        *(f"/tournaments/{ID}{t}" for t in ("", "/record", "/standings")),
    ]
    pages = [f"/r/{first}", f"/r/{first}/overlay", f"/r/{chase}", f"/s/{first}", f"/g/{ghost}"]
    pages += [f"/s/{first}/overlay", f"/t/{ID}", f"/t/{ID}/screen"]
    return ann, first, [*(f"/api/v1{each}" for each in routes), *pages]


async def answers(api, paths, player):
    found = {path: await api.http.get(path, headers=bearer(player)) for path in paths}
    return {
        path: (each.status_code, _CLOCK.sub("", each.text).replace(api.url, ""))
        for path, each in found.items()
    }


async def test_every_answer_is_the_same_from_the_archive_or_says_that_it_is_away(tmp_path):
    with Server(tmp_path) as server:
        async with Api(server.url) as api, open_installation(private_url(server.data_dir)) as store:
            ann, race_id, paths = await play(api, store)

            async def all_counted():
                races = (await api.get(f"/players/{ann['id']}/races", ann)).json()["races"]
                pending = (f"sd:{{*}}:{name}" for name in ("tournaments", "tournament-reports"))
                waiting = [key for each in pending async for key in store.database.scan(each)]
                return len(races) == 3 and not waiting

            await eventually(all_counted)
            mentions = ["/", f"/p/{ann['id']}", f"/api/v1/players/{ann['id']}/races", "/readyz"]
            before = await answers(api, paths, ann)
            snapshot = (await api.socket(race_id)).snapshot
    assert {status for status, _ in before.values()} == {200}

    folder = server.data_dir / "archive"
    with Server(tmp_path, "--archive-after", 0) as server:
        async with Api(server.url) as api, open_installation(private_url(server.data_dir)) as store:

            async def all_left():
                return not [key async for key in store.database.scan("sd:{*}:*head:*")]

            await eventually(all_left)
            unmounted = folder.rename(folder.with_name("unmounted"))
            for path, (status, text) in (await answers(api, paths, ann)).items():
                assert (status, "archive" in text) == (503, True), path
            with pytest.raises(InvalidStatus, match="503"):
                await api.socket(race_id)
            assert {status for status, _ in (await answers(api, mentions, ann)).values()} == {200}
            assert (await api.get("/races/222222222222")).status_code == 404
            await (await api.running()).sockets[0].play(["draw"])

            unmounted.rename(folder)
            assert await answers(api, paths, ann) == before
            assert (await api.socket(race_id)).snapshot["race"]["standings"] == snapshot["race"][
                "standings"
            ]
    assert server.output.count("archive_unreadable") == 1
