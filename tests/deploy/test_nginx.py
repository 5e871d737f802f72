"""Through the real nginx: at the root, and under a path that it passes on or strips."""

import re
import ssl
from contextlib import ExitStack
from html import unescape
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
import segno

from samedeal.hosting.public_url import read_public_url
from samedeal.protocol.limits import RECORD_BYTES
from samedeal_client import Client
from tests.deploy.nginx import run_nginx
from tests.deploy.secure import SecureApi
from tests.faults.processes import lasting_port
from tests.support.servers import Server

SITE_NAME = "Ann's <b>club</b>"


@pytest.fixture(scope="module")
def under_path(tmp_path_factory):
    port = lasting_port()
    flags = ["--public-url", f"https://127.0.0.1:{port}/club/cards/", "--site-name", SITE_NAME]
    with Server(tmp_path_factory.mktemp("node"), "--trusted-proxies", "127.0.0.1", *flags) as node:
        yield SimpleNamespace(node=node.stocked(), port=port)


@pytest.fixture(params=["at the root", "path passed on", "path stripped"])
def site(request, tmp_path):
    if request.param == "at the root":
        node, port, path = request.getfixturevalue("server"), lasting_port(), ""
    else:
        node, port = vars(request.getfixturevalue("under_path")).values()
        path = "/club/cards"
    with ExitStack() as stack:
        nginx = run_nginx(tmp_path, port, node, path, strip=request.param == "path stripped")
        trust = ssl.create_default_context(cafile=stack.enter_context(nginx))
        yield SimpleNamespace(url=f"https://127.0.0.1:{port}{path}", path=path, trust=trust)


async def finished_race(api):
    race = await api.running(listed=True)
    for socket in race.sockets:
        await socket.play(["draw", "stop"])
    await race.sockets[0].until("finished")
    return race


async def test_a_race_is_played_and_verified(site):
    async with SecureApi(site) as api:
        race = await finished_race(api)
        record = await api.get(f"/races/{race.id}/record")
        padded = record.content.ljust(RECORD_BYTES // 16)
        assert (await api.post("/verify", content=padded)).json()["valid"]


async def test_the_cookie_and_the_manifest_keep_to_the_site(site):
    async with SecureApi(site) as api:
        origin = {"Origin": site.url.removesuffix(site.path)}
        cookies = (await api.post("/players", headers=origin)).headers.get_list("set-cookie")
        manifest = (await api.http.get("/static/icons/manifest.json")).json()

    (cookie,) = [each.split("; ") for each in cookies if "Max-Age=0" not in each]
    assert {f"Path={site.path or '/'}", "Secure"} <= set(cookie)
    assert manifest["id"] == manifest["scope"] == manifest["start_url"] == f"{site.path}/"
    assert manifest["name"] == (SITE_NAME if site.path else "Samedeal")


async def test_metrics_stay_private(site):
    async with SecureApi(site) as api:
        for path in ("/metrics", "/metrics/", "/%6detrics", f"{site.path}/metrics"):
            answer = await api.http.get(path, follow_redirects=True)
            assert answer.status_code == 404, path
        assert (await api.http.get("/readyz")).status_code == 200


@pytest.mark.parametrize("site", ["path passed on", "path stripped"], indirect=True)
async def test_redirects_and_qr_codes_keep_to_the_path(site):
    async with SecureApi(site) as api:
        race = await api.create(await api.player())
        for path, target in {
            f"/s/{race['id']}/current": race["url"],
            "/daily/?game=munger": "/daily?game=munger",
        }.items():
            assert (await api.http.get(path)).headers["location"] == site.path + target
        served = await api.http.get(f"{race['url']}/qr.svg")

    image = BytesIO()
    code = segno.make_qr(site.url + race["url"])
    code.save(image, kind="svg", light="#fff", border=3, omitsize=True)
    assert served.content == image.getvalue()


@pytest.mark.parametrize("site", ["path stripped"], indirect=True)
async def test_every_link_of_every_page_keeps_to_the_path(site):
    async with SecureApi(site) as api:
        race = await finished_race(api)
        ann = race.players[0]
        wanted = {"name": "Cup", "format": "points", "listed": True, "rounds": [{"game": "munger"}]}
        event = (await api.post("/tournaments", ann, json=wanted)).json()["url"]
        code = (await api.post("/links", ann)).json()["code"]
        starts = ["/", "/none", f"/s/{race.id}", f"/r/{race.id}/overlay", f"/link/{code}"]
        pages = [site.url + each for each in (*starts, event, f"{event}/screen")]
        cookie = {"Cookie": f"samedeal={ann['token']}"}
        for url in pages:
            page = await api.http.get(url, headers=cookie, follow_redirects=True)
            assert page.status_code == (404 if url.endswith("/none") else 200), url
            if "text/html" not in page.headers["content-type"]:
                continue
            assert unescape(re.search(r" · ([^·]*)</title>", page.text)[1]) == SITE_NAME
            assert "<b>club" not in page.text
            for link in re.findall(r' (?:href|src|action)="([^"#]+)', page.text):
                target = urljoin(url, unescape(link))
                assert target.startswith(f"{site.url}/"), (url, link)
                if not ("/static/" in target or "?" in target or target in pages):
                    pages.append(target)
    assert {f"{site.url}/p/{ann['id']}", f"{site.url}/r/{race.id}"} <= set(pages)


async def test_the_python_client_follows_a_link_under_a_path(under_path):
    async with Client(f"{under_path.node.url}/club/cards", "Ann") as ann:
        race = await ann.create("munger", seats=1, countdown_s=0, seed="example")
        link = ann.url + race.url
        assert link == f"{under_path.node.url}/club/cards/r/{race.id}"
        async with Client(link, token=ann.token) as again, again.join(link) as racer:
            assert racer.race.id == race.id


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("https://cards.example.org/", "https://cards.example.org"),
        (" HTTPS://Club.Example.org:443/Cards// ", "https://club.example.org/Cards"),
        ("http://[::1]:8080/~ann/cards.v2", "http://[::1]:8080/~ann/cards.v2"),
        ("http://example.org:443", "http://example.org:443"),
    ],
)
def test_a_public_url_is_read_as_a_browser_writes_it(typed, read):
    assert read_public_url(typed) == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("club.example.org/cards", "Give a scheme"),
        ("https://example.org/cards?x=1", "Give a scheme"),
        ("https://example.org/my cards", "letters, digits"),
        ("https://example.org/a/../b", "letters, digits"),
        ("https://example.org/daily", "a /daily of its own"),
        ("https://example.org/api/cards", "a /api of its own"),
    ],
)
def test_a_public_url_that_cannot_work_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read_public_url(typed)
