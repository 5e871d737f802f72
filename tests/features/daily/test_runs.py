import asyncio

import pytest

from samedeal.features.daily.days import day_at, end_of, read_day, streak
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.daily.storage import DailyStorage
from samedeal.features.daily.wire import Streak
from samedeal.infra.clock import DAY_MS
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Leave, Ready, Stop
from samedeal.race.policies import DAILY
from samedeal.race.secrecy import embargoed
from tests.records.logs import NOON
from tests.support.seasons import finished, open_node

ANN, BOB = Player("ann", "Ann", False), Player("bob", "Bob", False)
DAY = day_at(NOON)


def set_time(node, at):
    node.store.clock.now = lambda: at


@pytest.fixture
async def dailies(node):
    set_time(node, NOON)
    await node.stock("monday", "tuesday")
    return node.services[DailyDeals]


async def test_everybody_gets_one_run_of_one_deal_with_a_salt_of_its_own(redis, node, dailies):
    await node.stock(*"abcdef")
    async with open_node(redis.url) as other:
        set_time(other, NOON)
        asks = [
            each.services[DailyDeals].run("munger", p) for p in (ANN, BOB) for each in (node, other)
        ]
        race_ids = await asyncio.gather(*asks)
    assert race_ids[::2] == race_ids[1::2]
    ann, bob = [await node.hub.race(each) for each in race_ids[::2]]
    assert ann.dealt.deck == bob.dealt.deck
    assert ann.created.commitment != bob.created.commitment
    assert (ann.settings.watch, ann.settings.listed, ann.rated) == ("sealed", False, False)
    assert ann.created.embargo_until == end_of(DAY)


async def test_only_a_run_that_never_started_is_replaced(node, dailies):
    left = await dailies.run("munger", ANN)
    await node.hub.command(left, "ann", Leave())
    run = await dailies.run("munger", ANN)
    assert run != left
    await node.hub.command(run, "ann", Ready())
    node.skip(3000)
    assert (await dailies.board("munger", DAY, "ann", 10, "")).under_way == run
    await node.hub.command(run, "ann", Stop(1))
    assert await dailies.run("munger", ANN) == run


async def test_a_run_that_was_claimed_and_never_created_is_created(node, dailies):
    await DailyStorage(node.store.database).offer_run(DAY, "munger", "ann", "222222222222", None)
    assert await dailies.run("munger", ANN) == "222222222222"
    assert list((await node.hub.race("222222222222")).seat_of) == ["ann"]


async def test_midnight_brings_a_new_deal_and_ends_the_old_lobbies(node, dailies):
    set_time(node, end_of(DAY) - 1)
    late = await dailies.run("munger", ANN)
    set_time(node, end_of(DAY))
    today = await node.hub.race(await dailies.run("munger", ANN))
    yesterday = await node.hub.race(late)
    assert (yesterday.dealt.seed, yesterday.status) == ("monday", "cancelled")
    assert (today.dealt.seed, today.created.embargo_until) == ("tuesday", end_of(DAY + 1))


async def test_the_board_links_to_others_runs_just_when_their_embargo_lifts(node, dailies):
    ann, bob, cy, dee = await node.players("Ann Bob Cy Dee")
    daily = {"policy": DAILY, "embargo_until": end_of(DAY)}
    race_ids = await node.play(
        finished(dee, tied=True, **daily),
        finished(cy, **daily),
        finished(bob, won_in_ms=400_000, **daily),
        finished(ann, won_in_ms=187_400, **daily),
    )
    model = await node.hub.race(await dailies.run("munger", ANN))
    lifts_at = end_of(DAY) + 613_000
    for now, links in ((lifts_at - 1, [None] * 3), (lifts_at, race_ids[:0:-1])):
        set_time(node, now)
        board = await dailies.board("munger", DAY, dee, 3, "")
        assert [run.name for run in board.players] == ["Ann", "Bob", "Cy"]
        assert [run.race for run in board.players] == links
        assert (board.runs, board.yours.place, board.yours.race) == (4, 4, race_ids[0])
        assert embargoed(model, now) == (links[0] is None)


async def test_the_line_to_share_has_the_result_and_the_streak(node, dailies):
    [ann] = await node.players("Ann")
    for ahead, won_in_ms in ((0, None), (1, 187_400)):
        until = end_of(DAY + ahead)
        await node.play(finished(ann, won_in_ms=won_in_ms, policy=DAILY, embargo_until=until))
    node.skip(DAY_MS)
    today, yesterday = [await dailies.board("munger", DAY + n, ann, 1, "http://x") for n in (1, 0)]
    assert today.streak == Streak(2, 2)
    assert today.share.splitlines() == [
        "Samedeal daily · Munger · 26 Dec 2025",
        "🟩" * 13,
        "Won in 3:07 · 2-day streak",
        "http://x/daily?game=munger",
    ]
    assert yesterday.share.splitlines()[2] == f"{yesterday.yours.home} cards home"


@pytest.mark.parametrize(
    ("days", "current", "best"),
    [([], 0, 0), ([10], 1, 1), ([8, 9], 2, 2), ([7, 8], 0, 2), ([3, 4, 5, 9, 10], 2, 3)],
)
def test_a_streak_stands_until_a_whole_day_is_missed(days, current, best):
    assert streak(days, today=10) == Streak(current, best)


@pytest.mark.parametrize("text", ["", "soon", "2025-02-30", "2025-12-26", "0001-01-01"])
def test_a_day_is_a_date_that_has_come(text):
    with pytest.raises(Refusal, match="2025-12-25"):
        read_day(text, DAY)


async def test_nothing_gives_away_the_deal_or_the_run_before_the_day_is_over(api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race = (await api.post("/daily", ann, json={"game": "munger"})).json()
    path = f"/races/{race['id']}"
    assert (await api.post(f"{path}/join", bob)).status_code == 409
    [socket] = (await api.start(race["id"], [ann])).sockets
    assert (await api.post(f"{path}/hint", ann)).status_code == 409
    await socket.play(["draw", "stop"])

    day = backstage.services[DailyDeals].today
    if end_of(day) != race["embargo_until"]:
        pytest.skip("The day ended during the test.")
    own = (await api.get("/daily?game=munger", ann)).json()
    assert (own["yours"]["race"], own["streak"]["current"]) == (race["id"], 1)
    seen = await api.race(race["id"], bob)
    assert (seen["status"], seen["reveal"], seen["seats"][0]["board"]) == ("finished", None, None)
    for player in (ann, bob):
        answers = [await api.get(f"{path}/{x}", player) for x in ("record", "position?seat=0")]
        answers += [await api.post(f"{path}/{x}", player) for x in ("ghost", "practice")]
        answers += [await api.get(f"{path}/review", player)]
        assert {each.json()["error"]["code"] for each in answers} == {"embargoed"}
    assert (await api.get(f"{path}/pace", ann)).status_code == 404
    public = [
        "/daily?game=munger",
        f"/players/{ann['id']}",
        f"/players/{ann['id']}/export",
        "/races",
    ]
    texts = [(await api.get(each, bob)).text for each in public]
    texts += [(await api.http.get(each)).text for each in (public[0], f"/p/{ann['id']}")]
    assert not any(race["id"] in text for text in texts)

    rematch = (await api.post(f"{path}/rematch", ann)).json()
    seeds = [(await backstage.hub.race(each["id"])).dealt.seed for each in (race, rematch)]
    assert seeds[0] != seeds[1]


async def test_a_bot_gets_no_daily_run(api):
    bot = await api.player("Cog", bot=True)
    assert (await api.post("/daily", bot, json={"game": "munger"})).status_code == 403
