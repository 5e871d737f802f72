import csv
import io
from itertools import combinations

import pytest
from msgspec.structs import replace

from samedeal.features.profiles.chart import chart
from samedeal.features.ratings.leaderboards import fastest_win, rated_player
from samedeal.features.ratings.rankings import by_rating, by_time
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.features.results.verifier import result_of
from samedeal.protocol.api import Player
from samedeal.protocol.settings import Settings
from samedeal.race.policies import RATED
from samedeal.web.namesakes import namesakes
from tests.records.logs import Log
from tests.support.seasons import MATCH, derived, finished

NAMES = ["=1+1", "<b>x</b>", "Zoë", "李雷", "مريم", "🂡", "@SUM(A1)", "-5", '"a",b', "\uff1d2"]


async def top(node, most=10, also=None):
    rows = await node.leaderboards.top(by_rating("munger"), most, also)
    return [(row.place, row.name) for row in rows]


async def test_settled_ratings_rank_first_and_a_rebuild_agrees(node):
    *club, farmer, puppet = await node.players("Ann Bob Cy Dee Farmer Puppet")
    logs = [finished(*pair, **MATCH) for pair in combinations(club, 2)] * 5
    *_, latest = await node.play(*logs, *[finished(farmer, puppet, **MATCH)] * 11)

    rows = [rated_player(row) for row in await node.leaderboards.top(by_rating("munger"), 10)]

    assert [row.id for row in rows] == [*club, farmer, puppet]
    assert [row.provisional for row in rows] == [False] * 4 + [True] * 2
    assert (rows[4].races, rows[4].race) == (11, latest)
    assert rows[4].rating > rows[3].rating
    assert await top(node, 1, also=farmer) == [(1, "Ann"), (5, "Farmer")]
    counted = await derived(node.store)
    await rebuild_results(node.store, EXTENSIONS)
    assert await derived(node.store) == counted


async def test_fastest_wins_are_each_players_best_in_a_quick_match(node):
    ann, bob = await node.players("Ann Bob")
    race_ids = await node.play(
        finished(ann, bob, won_in_ms=100_000, **MATCH),
        finished(ann, bob, won_in_ms=120_000, **MATCH),
        finished(bob, ann, won_in_ms=100_000, **MATCH),
        finished(bob, ann, won_in_ms=5000, listed=True),
    )
    wins = map(fastest_win, await node.leaderboards.top(by_time("munger"), 10))
    assert [(each.name, each.time_ms, each.race) for each in wins] == [
        ("Ann", 100_000, race_ids[0]),
        ("Bob", 100_000, race_ids[2]),
    ]


async def test_banned_and_erased_players_leave_no_gap_on_a_board(node):
    winners = await node.players(" ".join(f"W{number}" for number in range(25)))
    [last] = await node.players("Last")
    await node.play(*(finished(each, f"erased{each}", **MATCH) for each in winners))
    await node.play(finished("erased", last, **MATCH))
    assert await top(node, 2, also=winners[20]) == [(1, "W0"), (2, "W1"), (21, "W20")]
    for player in winners[:22]:
        await node.store.players.set_banned(player, True)
    await node.store.players.erase(winners[22])
    assert await top(node) == [(1, "W23"), (2, "W24"), (3, "Last")]
    assert await top(node, 1, also=winners[24]) == [(1, "W23"), (2, "W24")]
    await node.store.players.set_banned(winners[0], False)
    assert await top(node, 1) == [(1, "W0")]


async def seen_by(node, player, viewer, page=100):
    owner, races, before = Player(player, "", False), [], None
    while True:
        history = await node.profiles.history(owner, viewer, before, page)
        races += [race.id for race in history.races]
        if (before := history.older) is None:
            return races[::-1]


@pytest.mark.parametrize("page", [1, 2, 100])
async def test_an_unlisted_race_shows_only_to_those_who_raced_in_it(node, page):
    others = [f"pupil{number}" for number in range(9)]
    duel, match, alone, lesson, trio = await node.play(
        finished("ann", "bob"),
        finished("ann", "cy", **MATCH),
        finished("ann"),
        finished("bob", "ann", *others),
        finished("cy", "bob", "ann"),
    )
    assert await seen_by(node, "ann", "ann", page) == [duel, match, alone, lesson, trio]
    assert await seen_by(node, "ann", "bob", page) == [duel, match, lesson, trio]
    assert await seen_by(node, "ann", "cy", page) == [match, trio]
    assert await seen_by(node, "ann", "pupil3", page) == [match, lesson]
    assert await seen_by(node, "ann", "stranger", page) == [match]
    assert await seen_by(node, "ann", None, page) == [match]


async def test_totals_best_times_and_rivals_give_away_no_unlisted_race(node):
    private, public, *_ = await node.play(
        finished("ann", "bob", won_in_ms=60_000),
        finished("ann", "cy", won_in_ms=90_000, **MATCH),
        finished("cy", "ann", **MATCH),
        finished("ann", "cy", tied=True, listed=True),
        finished("ann", won_in_ms=1000, known_deal=True, listed=True),
    )

    async def view(viewer):
        profile = await node.profiles.profile(Player("ann", "", False), viewer, 10)
        [game] = profile.games
        rivals = {each.id: (each.wins, each.losses, each.draws) for each in profile.rivals}
        return (game.races, game.wins, game.cleared, game.best.race), rivals

    assert await view("ann") == ((5, 2, 3, private), {"cy": (1, 1, 1), "bob": (1, 0, 0)})
    assert await view(None) == await view("dee") == ((4, 1, 2, public), {"cy": (1, 1, 1)})
    assert await view("bob") == ((4, 1, 2, public), {"bob": (1, 0, 0), "cy": (1, 1, 1)})


async def test_a_hinted_win_is_no_best_time_and_the_servers_bot_is_no_rival(node):
    result = result_of("race", finished("ann", "cog", won_in_ms=1000).race)
    ann, cog = result.runs
    runs = (replace(ann, hinted=True), replace(cog, bot=True, level="casual"))
    await node.results.append([replace(result, runs=runs)])
    await node.score()
    profile = await node.profiles.profile(Player("ann", "", False), "ann", 10)
    assert (profile.games[0].wins, profile.games[0].best, profile.rivals) == (1, None, [])


async def test_a_profile_has_the_ratings_curve(api, backstage):
    ann, bob = await backstage.players("Ann Bob")
    logs = [finished(ann, bob, **MATCH), finished(bob, ann, later_ms=5000, **MATCH)]
    await backstage.play(*logs)
    rating = (await api.get(f"/players/{ann}")).json()["games"][0]["rating"]
    assert rating["curve"] == [[logs[0].race.at, 1595], [logs[1].race.at, rating["rating"]]]
    [latest] = (await api.get(f"/players/{ann}/races?limit=1")).json()["races"]
    assert latest["standings"][1]["change"] == rating["rating"] - 1595 < 0


def read_csv(answer):
    assert answer.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"), newline="")))


async def test_names_stay_text_in_pages_and_in_csv(api, backstage):
    ann, *others = await backstage.players(" ".join(["Ann", *NAMES]))
    await backstage.play(*(finished(each, ann, won_in_ms=1000, **MATCH) for each in others))
    as_text = ["'=1+1", *NAMES[1:6], "'@SUM(A1)", "'-5", '"a",b', "'\uff1d2"]
    for route in ("leaderboard", "leaderboard/fastest"):
        rows = read_csv(await api.get(f"/{route}?game=munger&format=csv"))
        names = {row["id"]: row["name"] for row in rows}
        assert [names[each] for each in others] == as_text
    rows = read_csv(await api.get(f"/players/{ann}/export?format=csv"))
    assert [row["opponents"] for row in rows] == as_text[::-1]
    assert rows[-1]["change"] == "-95"
    for path in ("/leaderboards?game=munger&top=1000", f"/p/{ann}", f"/p/{others[1]}"):
        page = (await api.http.get(path)).text
        assert "&lt;b&gt;x&lt;/b&gt;" in page
        assert "<b>x" not in page


async def test_an_export_has_every_page_that_the_viewer_may_see(api, backstage):
    ann = await api.player()
    log = Log(Settings("munger", seats=1, time_limit_s=1))
    log.start(ann["id"])
    log.wait(1000)
    race_ids = await backstage.play(*[log] * 105)
    own = (await api.get(f"/players/{ann['id']}/export", ann)).json()
    assert [race["id"] for race in own["races"]] == race_ids[::-1]
    assert (await api.get(f"/players/{ann['id']}/export")).json() == {"races": [], "older": None}
    page = (await api.http.get(f"/p/{ann['id']}")).text
    assert not any(race_id in page for race_id in race_ids)


@pytest.mark.parametrize(
    ("path", "status", "reason"),
    [
        ("/leaderboard", 400, "game"),
        ("/leaderboard?game=chess", 400, "game:"),
        ("/leaderboard?game=munger&limit=0", 400, "limit:"),
        ("/leaderboard?game=munger&format=xml", 400, "format:"),
        ("/players/nobody", 404, "no such player"),
        ("/players/222222222222/races", 404, "no such player"),
    ],
)
async def test_bad_requests_name_their_cause(api, path, status, reason):
    answer = await api.get(path)
    assert answer.status_code == status
    assert reason in answer.json()["error"]["message"]


def test_a_chart_starts_at_the_newcomers_rating_and_is_never_flat_in_scale():
    assert chart([(0, 1500)]) == ("0.0,50.0 100.0,50.0", 1450, 1550, 1500, 1)
    assert chart([(0, 1700)] * 100)[3:] == (1700, 99)


def test_names_that_look_alike_are_found():
    rows = [Player(*each, False) for each in [("a", "Ann"), ("b", "a\u200bnn"), ("c", "Bob")]]
    assert namesakes(rows, rows) == {"a", "b"}


async def test_an_unlisted_rated_race_moves_ratings_but_gets_no_link(api, backstage):
    ann, bob, cy = await backstage.players("Ann Bob Cy")
    [race] = await backstage.play(finished(ann, bob, cy, won_in_ms=1000, policy=RATED))

    board = (await api.get("/leaderboard?game=munger")).json()["players"]
    own = [(row["rating"], row["race"]) for row in board if row["id"] in (ann, bob, cy)]

    assert own[0] == (1595, None)
    assert [link for _, link in own] == [None] * 3
    assert ann not in (await api.get("/leaderboard/fastest?game=munger")).text
    page = (await api.http.get("/leaderboards?game=munger&top=1000")).text
    assert ann in page
    assert race not in page
    assert "/r/None" not in page
    assert (await backstage.counted.of_race(race)).policy == RATED
