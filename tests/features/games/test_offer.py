import asyncio
import re

import pytest
import typer

from samedeal.cli.serve import checked_games
from samedeal.features.games.catalogue import GROUPS, menu
from samedeal.hosting.private_redis import private_url
from samedeal.rules import GAMES
from samedeal.web.config import Config
from samedeal.web.offer import Offer
from tests.features.tournaments.support import ROUND, cup, refusal
from tests.support.clients import Api, bearer, eventually
from tests.support.servers import Server

NOT_OFFERED = (400, "game_not_offered")


def menu_of(*games):
    return [(each.group, each.id) for each in menu(Offer(Config(redis_url="", games=games)))]


def test_every_game_is_in_one_group():
    assert sorted(game for games in GROUPS.values() for game in games) == sorted(GAMES)


def test_the_first_two_games_on_offer_are_featured_and_the_rest_grouped():
    assert menu_of(*GAMES)[:3] == [("", "martha"), ("", "munger"), ("The classics", "klondike")]
    assert menu_of("freecell", "stewart", "munger") == [
        ("", "munger"),
        ("", "stewart"),
        ("The classics", "freecell"),
    ]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        (" Martha ,FREECELL, ", "martha freecell"),
        ("klondike_3; klondike|canfield", "klondike-3 klondike canfield"),
        ("martha martha classic munger", "martha martha-classic munger"),
        ("Baker's Dozen\nKlondike by threes", "bakers-dozen klondike-3"),
        ("double minerva minerva", "double-minerva minerva"),
    ],
)
def test_the_operators_list_is_read_however_it_is_written(text, games):
    assert checked_games(text) == tuple(games.split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("martha spider munger", "no game 'spider'"),
        ("klondike-4", "'klondike-4'"),
        (" , ", "at least"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(capsys, text, words):
    with pytest.raises(typer.Exit):
        checked_games(text)

    assert re.search(f"--games.*{words}.*Choose from martha, munger", capsys.readouterr().err)


async def test_a_game_that_is_no_longer_offered_starts_nothing_and_still_opens(
    api, server, tmp_path
):
    old = await api.running(["Ann"])
    (ann,), at = old.players, f"/races/{old.id}"
    await old.sockets[0].play(["draw", "stop"])
    ghost = (await api.post(f"{at}/ghost", ann, json={})).json()
    planned = await cup(api, ())
    redis_url, env = private_url(server.data_dir), {"SAMEDEAL_GAMES": "FreeCell; canfield"}

    with Server(tmp_path, redis_url=redis_url, env=env) as narrowed:
        async with Api(narrowed.url) as site:
            munger = {"game": "munger"}
            tournament = {"name": "Cup", "format": "points", "rounds": [ROUND]}
            refused = [
                *[await site.post(to, ann, json=munger) for to in ("/races", "/queue", "/daily")],
                *[await site.post(f"{at}/{to}", ann) for to in ("rematch", "practice", "restart")],
                await site.post(f"/ghosts/{ghost['id']}/races", ann),
                await site.post("/tournaments", ann, json=tournament),
                await site.request(
                    "PUT", f"/tournaments/{planned.id}/rounds/2", planned.organiser, json=ROUND
                ),
            ]
            unknown = await site.post("/races", ann, json={"game": "spider"})
            rematch = await site.post(f"{at}/rematch", ann, json={"game": "freecell"})
            listed = [game["id"] for game in (await site.get("/games")).json()["games"]]
            waiting = (await site.get("/queue")).json()["waiting"]
            offering = {
                path: (await site.http.get(path)).text
                for path in ("/", "/daily", "/leaderboards", "/rules/freecell")
            }
            of_munger = ["/rules/munger", "/daily?game=munger", "/leaderboards?game=munger"]
            closed = [(await site.http.get(path)).text for path in (*of_munger, ghost["url"])]
            kept = [f"/r/{old.id}", f"/api/v1{at}/record", f"/p/{ann['id']}", f"/t/{planned.id}"]
            statuses = {(await site.http.get(path)).status_code for path in kept}

    assert [refusal(each) for each in refused] == [NOT_OFFERED] * len(refused)
    assert refused[0].json()["error"]["message"] == (
        "This site does not offer Munger. It has Canfield, FreeCell."
    )
    assert unknown.json()["error"]["message"].endswith("Choose from canfield, freecell.")
    assert rematch.json()["game"] == "freecell"
    assert listed == list(waiting) == ["canfield", "freecell"]
    for path, page in offering.items():
        assert set(re.findall(r'(?:game=|"/rules/)"?([\w-]+)', page)) == set(listed), path
    assert all("does not offer Munger" in page and "data-action" not in page for page in closed)
    assert statuses == {200}


async def test_the_home_page_shows_where_others_wait(api):
    waiter, button = await api.player(), 'data-action="match" data-game="canfield"'

    async def shown(player=None):
        return button in (await api.http.get("/", headers=bearer(player))).text

    assert not await shown()
    waiting = asyncio.create_task(api.post("/queue", waiter, json={"game": "canfield"}))
    await eventually(shown)
    assert not await shown(waiter)
    await api.request("DELETE", "/queue", waiter)
    await waiting
