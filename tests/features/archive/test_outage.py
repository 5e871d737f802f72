"""What looks at an old race in passing, while the archive is away."""

from httpx import ASGITransport, AsyncClient

from samedeal.features.archive.moves import Mover, Outcome
from samedeal.features.matchmaking.matchmaker import Matchmaker
from samedeal.features.registry import FEATURES
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.web.app import create_app
from tests.features.matchmaking.support import matched
from tests.records.logs import Log
from tests.support.clients import bearer
from tests.support.seasons import open_node, put


async def archive_and_unmount(node, race_id, folder):
    assert await Mover(node.store).move(RaceKeys(race_id)) is Outcome.MOVED
    return folder.rename(folder.with_name("unmounted"))


async def test_an_old_quick_match_does_not_hold_up_the_next(redis, node, folder):
    players = await node.players("Ann Bob")
    old = await matched(node, *players)
    for player in players:
        await node.hub.command(old, player, Ready())
    node.skip(10_000)
    for player in players:
        await node.hub.command(old, player, Stop(1))
    await node.score()
    await archive_and_unmount(node, old, folder)

    async with open_node(redis.url, archive=str(folder)) as other:
        assert (await other.services[Matchmaker].state(players[0])).race is None
        assert await matched(other, *players) != old


async def test_a_host_is_told_that_their_old_races_are_away(node, folder):
    ann = await node.store.players.add("Ann")
    old, lobby = (Log(Settings("munger"), at=node.store.clock.now(), creator=ann.id) for _ in "12")
    old.start("bob", "cy")
    for racer in ("bob", "cy"):
        old.play(racer, Stop)
    [old_id], lobby_id = await node.play(old), await put(node.store, lobby)
    unmounted = await archive_and_unmount(node, old_id, folder)

    transport = ASGITransport(create_app(node.services, FEATURES))
    async with AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
        page = await http.get(f"/p/{ann.id}", headers={"Cookie": f"samedeal={ann.token}"})
        assert f'href="/r/{lobby_id}"' in page.text
        assert "Older races are in the archive" in page.text

        http.headers.update(bearer({"token": ann.token}))
        away = await http.get("/api/v1/me/races")
        assert (away.status_code, away.json()["error"]["reason"]) == (503, "archive_unavailable")

        unmounted.rename(folder)
        back = await http.get("/api/v1/me/races")
        assert [race["id"] for race in back.json()["races"]] == [lobby_id, old_id]
