"""What the pages say before any script has run."""

import json
import re
import time
from html import unescape
from io import BytesIO

import pytest
import segno

from samedeal.features.registry import EXTENSIONS, FEATURES
from samedeal.protocol.api import Listing
from samedeal.rules.dealing import deck_text, shuffle
from samedeal.rules.games import GAMES
from samedeal.web.app import load_templates
from samedeal.web.assets import STATIC, asset_url, imports_of
from samedeal.web.rendering import templates
from samedeal.web.wording import ago, name_text, ordinal, race_time
from tests.support.deals import winnable


def meta(page, name):
    return unescape(re.search(rf'<meta property="og:{name}" content="([^"]*)">', page.text)[1])


async def test_martha_and_munger_come_first_and_every_game_has_rules(api):
    home = await api.http.get("/")
    linked = re.findall(r'href="/rules/([^"]+)"', home.text)
    assert linked[:2] == ["martha", "munger"]
    assert sorted(linked) == sorted(GAMES)
    for game in linked:
        assert meta(await api.http.get(f"/rules/{game}"), "title").endswith(GAMES[game].name)


async def test_a_script_comes_without_its_jsdoc_on_the_same_lines(api):
    source = (STATIC / "net/session.js").read_text(encoding="utf-8")
    served = await api.http.get(asset_url("net/session.js"))
    assert "@param" in source
    assert "@param" not in served.text
    start = "export class Session {"
    assert served.text.splitlines().index(start) == source.splitlines().index(start)
    assert served.headers["Content-Type"] == "text/javascript; charset=utf-8"


async def test_a_browser_keeps_a_script_only_under_the_version_that_it_has(api):
    url = asset_url("pages/home.js")
    own, other = await api.http.get(url), await api.http.get("/static/v/0/pages/home.js")

    assert url in (await api.http.get("/")).text
    assert own.headers["Cache-Control"] == "max-age=31536000, immutable"
    assert (other.text, other.headers["Cache-Control"]) == (own.text, "no-store")
    assert (await api.http.get(asset_url("pages/none.js"))).status_code == 404


async def test_the_home_page_lists_only_listed_races(api):
    ann = await api.player()
    listed, private = await api.create(ann, listed=True), await api.create(ann)
    running = await api.running(listed=True)
    home = (await api.http.get("/")).text
    assert home.index(listed["url"]) < home.index("In progress") < home.index(running.id)
    assert private["id"] not in home


def test_an_empty_list_of_races_offers_to_open_one():
    empty = {"listing": Listing([], [], []), "featured": [GAMES["martha"]]}
    load_templates(FEATURES, EXTENSIONS)
    section = templates.get_template("listing.html").render(empty)
    assert "No public races just now." in section
    assert 'data-action="listed" data-game="martha"' in section


async def test_a_link_unfurls_as_an_invitation_and_later_as_the_result(api):
    seed, moves = winnable("munger")
    ann, bob = await api.player("Ann"), await api.player("Bob", bot=True)
    race = await api.create(ann, seed=seed)
    await api.join(race["id"], ann)
    lobby = await api.http.get(race["url"])
    assert meta(lobby, "title") == "Race Ann at Munger"
    assert meta(lobby, "url") == api.url + race["url"]
    assert (await api.http.get(meta(lobby, "image"))).headers["content-type"] == "image/png"

    winner, loser = (await api.start(race["id"], [ann, bob])).sockets
    assert meta(await api.http.get(race["url"]), "title") == "Ann v Bob (bot) at Munger"
    await loser.play(["stop"])
    await winner.play(moves)
    taken = race_time((await winner.until("finished"))["standings"][0]["time_ms"])
    result = await api.http.get(race["url"])
    assert meta(result, "title") == f"Ann won Munger in {taken}"
    assert meta(result, "description").startswith(f"1st Ann, {taken}. 2nd Bob (bot), 0 points.")


@pytest.mark.parametrize(
    ("names", "commands", "title"),
    [
        (["Ann"], [["stop"]], "Ann scored 0 at Munger"),
        (["Ann", "Bob"], [["stop"], ["t1-t3", "stop"]], "Bob won Munger on points"),
        (["Ann", "Bob"], [["stop"], ["stop"]], "A dead heat at Munger"),
    ],
)
async def test_a_race_that_nobody_won_unfurls_truthfully(api, names, commands, title):
    race = await api.running(names)
    for socket, played in zip(race.sockets, commands, strict=True):
        await socket.play(played)
    await race.sockets[0].until("finished")
    assert meta(await api.http.get(f"/r/{race.id}"), "title") == title


async def test_a_race_page_holds_no_card_and_no_seed(api):
    race = await api.running(seed="a secret seed")
    page = await api.http.get(f"/r/{race.id}", headers={"Cookie": cookie(race.players[0])})
    assert "a secret seed" not in page.text
    assert not set(re.findall(r"\w+", page.text)) & set(deck_text(shuffle("")))


async def test_a_name_stays_text_in_markup_attributes_and_data(api):
    name = '"></script><b>x</b>{{7*7}}'
    player = await api.player(name)
    race = await api.create(player, listed=True)
    await api.join(race["id"], player)
    home, lobby = [
        await api.http.get(path, headers={"Cookie": cookie(player)}) for path in ("/", race["url"])
    ]
    assert "<b>" not in home.text + lobby.text
    assert meta(lobby, "title") == f"Race {name} at Munger"
    assert json.loads(re.search(r'id="page-data">(.*?)</script>', lobby.text)[1])["name"] == name


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/nothing", "There is nothing here"),
        ("/r/aaaaaaaaaaaa", "This race is not here"),
        ("/r/%3Cb%3E%00", "This race is not here"),
        ("/r/aaaaaaaaaaaa/qr.svg", "There is nothing here"),
        ("/rules/%3Cb%3E", "Choose from martha, munger"),
    ],
)
async def test_what_is_missing_gets_a_page_that_says_so(api, path, words):
    page = await api.http.get(path)
    assert page.status_code == 404
    assert words in page.text
    assert "<b>" not in page.text


async def test_the_qr_code_is_of_the_whole_link(api):
    race = await api.create(await api.player())
    expected = BytesIO()
    segno.make_qr(api.url + race["url"]).save(expected, kind="svg", border=3)
    modules = re.search(r' d="([^"]+)"', expected.getvalue().decode())[1]
    assert modules in (await api.http.get(f"{race['url']}/qr.svg")).text


async def test_a_qr_code_takes_any_real_host_name_and_no_longer_one(api):
    player = await api.player()
    race, link = await api.create(player), (await api.post("/links", player)).json()
    for path in (f"{race['url']}/qr.svg", f"/link/{link['code']}/qr.svg"):
        for host, status in (("x" * 253 + ":65535", 200), ("x" * 3000, 400)):
            assert (await api.http.get(path, headers={"Host": host})).status_code == status


def test_preloading_finds_every_static_import():
    for module in STATIC.rglob("*.js"):
        source = re.sub(r"/\*.*?\*/", "", module.read_text(encoding="utf-8"), flags=re.DOTALL)
        imported = re.findall(r'(?:from|import) "(\.[^"]+)"', source)
        found = {STATIC / path for path in imports_of(module.relative_to(STATIC).as_posix())}
        assert {(module.parent / path).resolve() for path in imported} <= found, module


def test_wording():
    assert [race_time(ms) for ms in (0, 59_999, 187_450)] == ["0:00.0", "0:59.9", "3:07.4"]
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 13, 22))) == "1st 2nd 3rd 4th 11th 13th 22nd"
    assert name_text("مريم") == "\u2068مريم\u2069"
    now = time.time() * 1000
    times = [ago(now - seconds * 1000) for seconds in (-300, 90, 7300, 90_000)]
    assert times == ["just now", "1 min ago", "2 h ago", "1 day ago"]
    assert ago(1_709_208_000_000) == "29 Feb 2024"


def cookie(player):
    return f"samedeal={player['token']}"


async def test_a_races_page_leads_to_its_own_games_boards(api):
    race = await api.running(game="munger")
    assert 'href="/leaderboards?game=munger"' in (await api.http.get(f"/r/{race.id}")).text
