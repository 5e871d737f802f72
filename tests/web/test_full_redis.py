"""A full Redis refuses moves, and everything can still be read."""

import re

from samedeal.features.registry import FEATURES
from samedeal.web.routing import PREFIX
from tests.faults.topologies import Single
from tests.features.tournaments.support import cup
from tests.support.clients import Api
from tests.support.servers import Server

ROUTES = [
    *(PREFIX + each.path for f in FEATURES for each in f.endpoints if each.method == "GET"),
    *(page.path for feature in FEATURES for page in feature.pages),
]


def fill(route, values):
    return re.sub(r"\{(\w+)[^}]*\}", lambda name: values.get(name[1], "1"), route)


async def test_no_page_and_no_get_needs_room(tmp_path):
    with (
        Single(tmp_path, replicas=1) as redis,
        Server(tmp_path / "server", "--redis-replicas", 1, redis_url=redis.url) as server,
    ):
        async with Api(server.url) as api:
            finished, running = await api.running(listed=True), await api.running(listed=True)
            for socket in finished.sockets:
                await socket.play(["draw", "stop"])
            ann = finished.players[0]
            known = {
                "ghost_id": (await api.post(f"/races/{finished.id}/ghost", ann)).json()["id"],
                "tournament_id": (await cup(api, names=["Cy"])).id,
                "player_id": ann["id"],
                "name": "munger",
            }
            paths = {
                fill(route, known | {"race_id": race.id, "series_id": race.id})
                for route in ROUTES
                for race in (finished, running)
            }
            cookie, query = {"Cookie": f"samedeal={ann['token']}"}, {"game": "munger", "wait": 0}

            redis.members[0].command("CONFIG", "SET", "maxmemory", 1)

            assert (await running.sockets[0].command("draw"))["code"] == "unavailable"
            assert (await api.socket(running.id)).snapshot["race"]["status"] == "racing"
            statuses = {
                path: (await api.http.get(path, headers=cookie, params=query)).status_code
                for path in paths
            }

    assert [path for path, status in statuses.items() if status >= 500] == []
    assert statuses[f"/r/{finished.id}"] == statuses[f"{PREFIX}/races/{finished.id}/record"] == 200
