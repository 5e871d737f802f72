"""Pages on other origins, with `--cors-origins`. One of them is the example in docs/protocol.md."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.clients import Api, eventually
from tests.support.deals import winnable
from tests.support.manual import example
from tests.support.servers import Server

FETCH = """([url, options]) => fetch(url, options).then(
  async (answer) => [answer.status, await answer.json()], () => "blocked")"""
SEAT = """(url) => new Promise((resolve) => {
  new WebSocket(url).onmessage = ({ data }) => resolve(JSON.parse(data).you);
})"""


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """Our server, and another site on the same host, to which browsers do send our cookies."""
    folder = tmp_path_factory.mktemp("other")
    files = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    other = f"http://127.0.0.1:{files.server_port}"
    with files, Server(tmp_path_factory.mktemp("ours"), "--cors-origins", f"{other}/") as ours:
        page = example("protocol.md", "html").replace("https://cards.example.org", ours.url)
        (folder / "watch.html").write_text(page)
        (folder / "samedeal.js").write_text(example("protocol.md", "js"))
        (folder / "favicon.ico").touch()
        Thread(target=files.serve_forever, args=[0.05]).start()
        yield ours, other
        files.shutdown()


async def test_the_documented_page_follows_a_race(visit, sites):
    ours, other = sites
    seed, line = winnable("munger")
    async with Api(ours.url) as api:
        players = [await api.player("Ann"), await api.player("Bob")]
        race_id = (await api.create(players[0], seed=seed, undo="free"))["id"]
        page = await visit()
        await page.add_init_script(
            "window.WebSocket = class extends WebSocket {"
            " constructor(url) { super(url); window.socket = this; } }"
        )
        await page.goto(f"{other}/watch.html?race={race_id}")
        await page.get_by_text("{}").wait_for()

        async def agrees():
            boards = {
                str(each["seat"]): each["board"] for each in (await api.race(race_id))["seats"]
            }
            assert all(boards.values())
            return json.loads(await page.inner_text("#boards")) == boards

        ann, bob = (await api.start(race_id, players)).sockets
        await ann.play(line[:40])
        await bob.play([*line[:9], "undo", line[8]])
        await eventually(agrees)

        await page.evaluate("socket.close()")
        await bob.play([*line[9:20], "stop"])
        await eventually(agrees)

        await ann.play(line[40:])
        await eventually(agrees)


async def test_a_named_site_reads_with_a_token_and_never_with_a_cookie(visit, sites):
    ours, other = sites
    visit.allow("CORS|Failed to load resource")
    async with Api(ours.url) as api:
        race = await api.running(watch="sealed")
    ann, v1 = race.players[0], f"{ours.url}/api/v1"
    bearer = {"headers": {"Authorization": f"Bearer {ann['token']}"}}
    socket = f"ws{v1.removeprefix('http')}/races/{race.id}/ws"
    page = await visit(f"{v1}/me", token=ann["token"], bypass_csp=True)
    assert await page.evaluate(SEAT, socket) == 0

    await page.goto(other)
    assert (await page.evaluate(FETCH, [f"{v1}/me", bearer]))[1]["id"] == ann["id"]
    assert (await page.evaluate(FETCH, [f"{v1}/me", {}]))[0] == 401
    assert await page.evaluate(SEAT, socket) is None
    for url, options in [
        (f"{v1}/me", {"credentials": "include"}),
        (f"{v1}/races/{race.id}/leave", {"method": "POST", **bearer}),
        (f"{ours.url}/metrics", {}),
    ]:
        assert await page.evaluate(FETCH, [url, options]) == "blocked"

    await page.goto(other.replace("127.0.0.1", "localhost"))
    assert await page.evaluate(FETCH, [f"{v1}/games", {}]) == "blocked"
