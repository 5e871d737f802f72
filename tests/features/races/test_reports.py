"""What qualifies a result: the parts of a score, practice, a bot's hurry, and who has gone."""

import csv

import pytest

from samedeal.features.races.reports import score_parts
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.records.fast_forward import was_hurried
from samedeal.rules.games import GAMES
from tests.browser.contests import contest
from tests.records.logs import Log, eventful
from tests.support.clients import bearer
from tests.support.deals import winnable
from tests.support.runs import against, alone, beside_a_bot, practice
from tests.support.seasons import MATCH, finished


def total(parts):
    every = (parts.home, parts.turned_up, parts.undos, parts.seconds_left)
    return sum(part.count * part.each for part in every)


@pytest.mark.parametrize("game", ["martha", "munger"])
def test_the_parts_add_up_to_the_score_for_every_ending(game):
    races = [contest(game, list("abcdef"), after_win_s=5).race, eventful().race]
    races.append(practice("source", "ann", 30, after_ms=1500).race)
    seats = [(race, race.seats[end.seat], end) for race in races for end in race.standings]
    assert {end.status for *_, end in seats} == {"won", "stopped", "timed_out"}
    assert any(seat.undos for _, seat, _ in seats)
    for race, seat, end in seats:
        assert total(score_parts(race, seat)) == end.score


def test_aces_that_were_dealt_home_are_no_part_of_the_score():
    assert GAMES["martha"].rules.aces_home
    log = Log(Settings("martha", 1, undo="free"), winnable("martha")[0])
    log.start("ann")
    log.play("ann", winnable("martha")[1][0], Undo, Stop)
    parts = score_parts(log.race, log.seat("ann"))
    assert (parts.home.count, parts.undos.count, total(parts)) == (0, 1, -2)


@pytest.mark.parametrize(("stops_after", "hurried"), [(10, True), (-2, True), (-1, False)])
def test_a_bot_was_hurried_if_it_moved_on_after_the_last_person_was_passed(stops_after, hurried):
    race = beside_a_bot("ann", "bot", stops_after).race
    assert (was_hurried(race, 0), was_hurried(race, 1)) == (hurried, False)


def test_a_bot_that_was_behind_until_its_last_move_was_not_hurried():
    assert not was_hurried(beside_a_bot("ann", "bot", 10, person_moves=-1).race, 0)


async def test_a_win_from_a_position_is_never_one_of_the_whole_deal(api, backstage):
    ann = await api.player("Ann")
    [source] = await backstage.play(alone(ann["id"], after_ms=90_000))
    [race] = await backstage.play(practice(source, ann["id"], 30, after_ms=4000))

    async def page(path):
        return (await api.http.get(path, headers=bearer(ann))).text

    [record] = (await api.get(f"/players/{ann['id']}", ann)).json()["games"]
    assert record["cleared"] == 1
    assert record["best"] == {"time_ms": 90_000, "race": source, "practice": True}
    profile = await page(f"/p/{ann['id']}")
    assert "from a position 30 moves in" in profile
    assert '1:30.0</a> <span class="badge">practice</span>' in profile
    sheet = await page(f"/api/v1/players/{ann['id']}/export?format=csv")
    assert [row["opening_moves"] for row in csv.DictReader(sheet.splitlines())] == ["30", "0"]

    ghost = (await api.post(f"/races/{race}/ghost", ann, json={})).json()
    assert "finished in 0:04.0 from a practice position" in await page(ghost["url"])
    assert "Ann won Munger in 1:30.0, in practice" in await page(f"/r/{source}")


async def test_a_links_preview_claims_no_more_than_the_result(api, backstage):
    ann, bob, bot = await backstage.players("Ann Bob Cog")
    [source] = await backstage.play(alone(ann, after_ms=60_000))
    titles = {
        "Bob lost to the ghost of Ann at Munger": against(source, bob, after_ms=61_000),
        "Bob practised Munger from a position": practice(source, bob, 30),
        "Cog (bot) won Munger": beside_a_bot(bob, bot, 10),
    }
    for title, race in zip(titles, await backstage.play(*titles.values()), strict=True):
        assert f'og:title" content="{title}"' in (await api.http.get(f"/r/{race}")).text


async def test_the_ghost_of_a_hurried_bot_says_so(api, backstage):
    ann, bot = await api.player("Ann"), await api.player("Bot", bot=True)
    [race] = await backstage.play(beside_a_bot(ann["id"], bot["id"], 10))
    ghost = (await api.post(f"/races/{race}/ghost", ann, json={"seat": 0})).json()
    assert ", fast-forwarded. Can you beat that?" in (await api.http.get(ghost["url"])).text
    [past] = (await api.get(f"/players/{ann['id']}/races", ann)).json()["races"]
    assert [each["hurried"] for each in past["standings"]] == [True, False]


async def test_a_rival_who_is_erased_or_banned_is_not_linked(api, backstage):
    ann, bob, cy, dee = await backstage.players("Ann Bob Cy Dee")
    await backstage.play(*(finished(ann, rival, **MATCH) for rival in (bob, cy, dee)))
    await backstage.store.players.erase(bob)
    await backstage.store.players.set_banned(cy, True)
    page = (await api.http.get(f"/p/{ann}")).text
    assert [f'"/p/{rival}"' in page for rival in (bob, cy, dee)] == [False, False, True]
    assert "Former player" in page
