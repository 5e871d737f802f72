"""A browser's cookie: one for each installation, renewed on use, and never taken for another's."""

from http.cookies import SimpleCookie

import httpx
import pytest
from websockets.asyncio.client import connect

from tests.support.clients import Socket
from tests.support.servers import Server, samedeal

DAYS_400 = str(400 * 24 * 60 * 60)


def cookies_set(response):
    return SimpleCookie("; ".join(response.headers.get_list("set-cookie")))


async def own_cookie(api):
    [name] = cookies_set(await api.post("/players", json={}))
    return name


async def refusal_to_page(api, race_id, player, **headers):
    address = f"ws{api.url.removeprefix('http')}/api/v1/races/{race_id}/ws?player={player}"
    async with connect(address, additional_headers=headers, proxy=None) as websocket:
        refused = await Socket(websocket).next()
        await websocket.wait_closed()
    assert refused["type"] == "refused"
    return refused["code"]


@pytest.fixture(scope="module")
def other_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("other")) as running:
        yield running


@pytest.fixture
def browser():
    """Like a browser's, its cookies go to every port of a host."""
    with httpx.Client(trust_env=False, timeout=45) as client:
        yield client


def name_at(browser, server):
    return browser.get(f"{server.url}/api/v1/me").json().get("name")


async def test_a_browser_gets_an_http_only_cookie(api):
    response = await api.post("/players", headers={"Origin": api.url}, json={})
    foreign = await api.post("/players", headers={"Origin": "http://elsewhere.test"}, json={})

    [cookie] = cookies_set(response).values()
    assert cookie.value == response.json()["token"]
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "lax", "")
    assert "set-cookie" not in foreign.headers


def test_two_servers_on_one_host_each_keep_their_player(browser, server, other_server):
    browser.post(f"{server.url}/api/v1/players", json={"name": "Ann"})
    assert browser.get(other_server.url).is_success
    browser.post(f"{other_server.url}/api/v1/players", json={"name": "Bob"})
    assert (name_at(browser, server), name_at(browser, other_server)) == ("Ann", "Bob")

    assert browser.delete(f"{other_server.url}/api/v1/me").status_code == 204
    assert (name_at(browser, server), name_at(browser, other_server)) == ("Ann", None)


async def test_the_first_releases_cookie_works_and_other_servers_leave_it(
    api, browser, server, other_server
):
    ann = await api.player("Ann")
    browser.cookies.set("samedeal", ann["token"], "127.0.0.1")
    assert browser.get(f"{other_server.url}/api/v1/queue").is_success
    browser.post(f"{other_server.url}/api/v1/players", json={"name": "Bob"})
    browser.delete(f"{other_server.url}/api/v1/me")

    assert name_at(browser, server) == "Ann"
    assert dict(browser.cookies) == dict.fromkeys(("samedeal", await own_cookie(api)), ann["token"])


async def test_the_first_releases_cookie_does_not_bring_back_a_replaced_player(
    api, browser, server
):
    browser.cookies.set("samedeal", (await api.player("Ann"))["token"], "127.0.0.1")
    browser.post(f"{server.url}/api/v1/players", json={"name": "Bob"})
    browser.delete(f"{server.url}/api/v1/me")
    assert name_at(browser, server) is None


def test_a_restored_installation_knows_its_cookies(browser, tmp_path):
    with Server(tmp_path / "old") as old:
        browser.post(f"{old.url}/api/v1/players", json={"name": "Ann"})
    backup, new = tmp_path / "backup", Server(tmp_path / "new")
    assert samedeal("export", backup, *old.storage).returncode == 0
    assert samedeal("import", backup, *new.storage).returncode == 0
    with new:
        assert name_at(browser, new) == "Ann"


@pytest.mark.parametrize("path", ["/", "/rules/martha", "/nothing", "/api/v1/me"])
async def test_a_good_cookie_is_renewed_and_a_stale_one_cleared(api, path):
    name, ann = await own_cookie(api), await api.player()
    good = await api.http.get(path, headers={"Cookie": f"{name}={ann['token']}"})
    stale = await api.http.get(path, headers={"Cookie": f"{name}=stale"})

    renewed, cleared = cookies_set(good)[name], cookies_set(stale)[name]
    assert (renewed.value, renewed["max-age"]) == (ann["token"], DAYS_400)
    assert (cleared.value, cleared["max-age"]) == ("", "0")
    assert ann["id"] in good.text
    assert "data-player" not in stale.text
    assert stale.status_code == (401 if path == "/api/v1/me" else good.status_code)


async def test_a_link_from_another_site_behind_https_renews_a_secure_cookie(api):
    name, ann = await own_cookie(api), await api.player()
    headers = {"Sec-Fetch-Site": "cross-site", "X-Forwarded-Proto": "https"}
    page = await api.http.get("/", headers=headers | {"Cookie": f"{name}={ann['token']}"})
    assert f'data-player="{ann["id"]}"' in page.text
    assert cookies_set(page)[name]["secure"]


@pytest.mark.parametrize("shown", ["ann", "visitor"])
async def test_a_page_cannot_act_as_a_player_whom_it_does_not_show(api, shown):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race, link = await api.create(ann), (await api.post("/links", ann)).json()
    cookie = {"Cookie": f"{await own_cookie(api)}={bob['token']}"}
    stale = cookie | {"Samedeal-Player": ann["id"] if shown == "ann" else shown}

    for method, path, body in [
        ("DELETE", "/me", None),
        ("PATCH", "/me", {"name": "Eve"}),
        ("POST", "/links", None),
        ("POST", "/links/redeem", {"code": link["code"]}),
        ("POST", "/players", {}),
        ("POST", f"/races/{race['id']}/join", None),
        ("POST", "/daily", {"game": "munger"}),
    ]:
        answer = await api.request(method, path, headers=stale, json=body)
        assert (answer.status_code, answer.json()["error"]["code"]) == (409, "other_player"), path
        assert "set-cookie" not in answer.headers

    assert (await api.get("/me", bob)).json()["name"] == "Bob"
    for headers in (cookie, cookie | {"Samedeal-Player": bob["id"]}):
        assert (await api.post(f"/races/{race['id']}/join", headers=headers)).is_success


async def test_a_pages_socket_is_told_why_it_is_not_its_player(api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race_id, name = (await api.create(ann))["id"], await own_cookie(api)
    anns, bobs = (f"{name}={player['token']}" for player in (ann, bob))

    assert await refusal_to_page(api, race_id, ann["id"], Cookie=bobs) == "other_player"
    assert await refusal_to_page(api, race_id, ann["id"]) == "no_cookie"
    elsewhere = {"Cookie": anns, "Origin": "http://127.0.0.1:1"}
    assert await refusal_to_page(api, race_id, ann["id"], **elsewhere) == "wrong_host"
    assert await refusal_to_page(api, "nowhere", "") == "not_found"
    await api.request("DELETE", "/me", ann)
    assert await refusal_to_page(api, race_id, ann["id"]) == "unauthorized"
