import asyncio
import re

import pytest
from websockets.exceptions import InvalidStatus

from samedeal.cli.bot import bot
from samedeal.cli.verify import verify
from samedeal.features.registry import FEATURES
from samedeal.web.gate import open_routes
from samedeal_client import Client, Refused
from tests.support.clients import PATIENCE_S, bearer
from tests.support.commands import invoke
from tests.support.members import invite, member, refused
from tests.support.seasons import finished, put

ROUTES = [
    *(("GET", page.path) for feature in FEATURES for page in feature.pages),
    *((each.method, f"/api/v1{each.path}") for feature in FEATURES for each in feature.endpoints),
]
OPEN = {
    ("GET", "/invite/{code}"),
    ("GET", "/invite/{code}/qr.svg"),
    ("GET", "/link/{code}"),
    ("GET", "/sign-in"),
    ("POST", "/api/v1/players"),
    ("POST", "/api/v1/links/redeem"),
    ("POST", "/api/v1/recover"),
}
FOLLOWED = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


def cookie(player):
    return {"Cookie": f"samedeal={player['token']}"}


async def closed_with(socket):
    async with asyncio.timeout(PATIENCE_S):
        await socket.websocket.wait_closed()
    return socket.websocket.close_code


def test_only_the_ways_in_are_open():
    opened = open_routes(FEATURES)
    assert {route for route in ROUTES if opened.has(*route)} == OPEN


async def test_a_stranger_gets_one_answer_from_every_other_address(api, office):
    race = await api.create(await member(api, office))
    strays = [("GET", "/nothing"), ("GET", "/r/{id}/"), ("PUT", "/api/v1/players")]
    answers = set()
    for method, template in [*set(ROUTES) - OPEN, *strays, ("GET", "/api/v1/races/{id}/ws")]:
        for some_id in (race["id"], "a" * 12):
            path = re.sub(r"\{\w+\}", some_id, template)
            answer = await api.http.request(method, path)
            assert answer.status_code == 401, path
            answers.add(re.sub('<meta property="og:url".*', "", answer.text))
    page, refusal = sorted(answers)[:2]
    assert len(answers) == 2
    assert "This site is for its members" in page
    assert '"members_only"' in refusal
    for path in ("/healthz", "/readyz", "/static/icons/icon.svg", "/sign-in"):
        assert (await api.http.get(path)).status_code == 200


async def test_a_stranger_gets_no_socket(api, office):
    race = await api.create(await member(api, office))
    for kind, some_id in (("races", race["id"]), ("races", "a" * 12), ("tournaments", "a" * 12)):
        with pytest.raises(InvalidStatus, match="401"):
            await api.socket(some_id, of=kind)


async def test_an_earlier_player_stays_in_until_banned(api, office):
    ann = {"token": (old := await office.players.add("Ann")).token}
    assert (await api.http.get("/", headers=cookie(ann))).status_code == 200
    assert (await api.get("/races/" + "a" * 12, ann)).status_code == 404
    await office.players.set_banned(old.id, True)
    page = await api.http.get("/", headers=cookie(ann))
    assert (page.status_code, "is banned" in page.text) == (403, True)
    assert "Go to the games" not in page.text
    assert refused(await api.get("/races", ann)) == (403, "banned")


async def test_a_member_may_follow_a_link_but_another_site_cannot_read(api, office):
    ann = await member(api, office)
    race_id = (await api.create(ann))["id"]
    for path in (f"/r/{race_id}", f"/api/v1/races/{race_id}"):
        assert (await api.http.get(path, headers=cookie(ann) | FOLLOWED)).status_code == 200
    fetched = {"Origin": "https://other.example", "Sec-Fetch-Site": "same-site"}
    assert refused(await api.get("/races", headers=cookie(ann) | fetched)) == (401, "members_only")


async def test_sockets_end_with_a_ban_an_erasure_or_a_signing_out(api, office):
    ann, bob, cy, di = [await member(api, office, name) for name in ("Ann", "Bob", "Cy", "Di")]
    link = (await api.post("/links", di)).json()
    phone = (await api.post("/links/redeem", json={"code": link["code"]})).json()
    race_id = (await api.create(ann))["id"]
    stays, *ending = [await api.socket(race_id, each) for each in (di, bob, cy, phone)]
    await office.players.set_banned(bob["id"], True)
    await api.request("DELETE", "/me", cy)
    await api.request("DELETE", "/me/devices", di)
    assert [await closed_with(each) for each in ending] == [4401] * 3
    assert await stays.sync()
    assert refused(await api.post("/players", json={})) == (403, "invitation_needed")


async def test_an_overlays_key_opens_only_what_an_overlay_reads(api, office):
    ann = await member(api, office)
    race_id = (await api.create(ann))["id"]
    await api.join(race_id, ann)
    key = (await api.post("/me/overlay-key", ann)).json()["key"]
    assert (await api.post("/me/overlay-key", ann, json={"key": key})).json()["key"] == key
    page = await api.http.get(f"/r/{race_id}/overlay?key={key}")
    carried = {"Cookie": page.headers["set-cookie"].partition(";")[0]}
    assert (await api.get(f"/series/{race_id}", headers=carried)).status_code == 200
    socket = await api.socket(race_id, headers=carried)
    assert socket.snapshot["you"] is None

    for path in (f"/r/{race_id}", "/api/v1/me", f"/api/v1/players/{ann['id']}"):
        for headers in (carried, bearer({"token": key}), cookie({"token": key})):
            assert (await api.http.get(f"{path}?key={key}", headers=headers)).status_code == 401
    assert (await api.request("PATCH", f"/races/{race_id}", headers=carried)).status_code == 401

    this, overlay = (await api.get("/me/devices", ann)).json()["devices"]
    assert overlay["label"] == "Stream overlay"
    last = await api.request("DELETE", f"/me/devices/{this['id']}", ann)
    assert refused(last) == (409, "last_device")
    await api.request("DELETE", f"/me/devices/{overlay['id']}", ann)
    assert await closed_with(socket) == 4401
    assert (await api.http.get(page.url)).status_code == 401


async def test_the_python_client_comes_in_by_an_invitation(club, api, office):
    race_id = (await api.create(await member(api, office)))["id"]
    async with Client(club.url) as stranger:
        with pytest.raises(Refused, match="for its members"):
            await stranger.race(race_id)
    invitation = await invite(office, origin=club.url, uses=2)
    async with Client(club.url, invitation=invitation.code) as announcer:
        assert [each async for each in announcer.results("now", wait=False)] == []
    async with Client(invitation.url, "Robo") as client:
        async with client.watch(race_id) as watcher:
            assert watcher.race.id == race_id
        assert (await client.player()).name == "Robo"


def test_a_bot_that_is_given_only_an_invitation_says_where_it_goes(club):
    result = invoke(bot, f"{club.url}/invite/{'a' * 36}")
    assert (result.exit_code, "as --invitation" in result.stderr) == (2, True)


async def test_verifying_a_link_takes_a_members_token(club, api, office):
    ann, bob = await member(api, office), await member(api, office)
    link = f"{club.url}/r/{await put(office, finished(ann['id'], bob['id']))}"
    without = invoke(verify, link)
    assert (without.exit_code, "--token" in without.stderr) == (2, True)
    assert invoke(verify, link, "--token", ann["token"]).exit_code == 0
