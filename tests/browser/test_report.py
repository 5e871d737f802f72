"""What a result says of a ghost, of practice, of a bot's hurry and of the score, and to whom."""

import asyncio
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from samedeal.hosting.private_redis import private_url
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button, my_table
from tests.records.logs import eventful, stored
from tests.support.deals import winnable
from tests.support.runs import against, alone, beside_a_bot, practice
from tests.support.seasons import MATCH, finished, open_node
from tests.support.servers import samedeal


@pytest_asyncio.fixture(loop_scope="session")
async def backstage(server):
    async with open_node(private_url(server.data_dir)) as node:
        yield node


def headline(page):
    return page.get_by_role("heading", level=1)


def standings(page):
    return page.get_by_role("table", name="Standings").locator("tbody tr")


async def test_a_slower_win_loses_to_the_ghost_and_its_owner_learns_of_it(visit, api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    [source] = await backstage.play(alone(ann["id"], after_ms=60_000))
    [race] = await backstage.play(against(source, bob["id"], after_ms=72_500))
    page = await visit(f"/r/{source}", token=ann["token"], **PHONE)
    await expect(headline(page)).to_have_text("You won in 1:00.0, in practice")
    await button(page, "Challenge a friend").click()
    await expect(page.get_by_role("dialog")).to_contain_text("works only on this computer")
    await button(page, "Done").click()
    await expect(page.get_by_text("has been raced once, and never beaten")).to_be_visible()
    await page.get_by_role("link", name="See by whom").click()
    bobs_race = page.get_by_role("link", name=re.compile("2nd Bob 1:12.5 Lost to the ghost"))
    await expect(bobs_race).to_have_attribute("href", f"/r/{race}")
    await assert_accessible(page, ["light"])
    await page.goto(f"/p/{ann['id']}")
    await expect(bobs_race).to_be_visible()

    page = await visit(f"/r/{race}", token=bob["token"], **PHONE)
    await expect(headline(page)).to_have_text(re.compile(r"You lost to .*Ann. by 12\.5 seconds"))
    await expect(standings(page)).to_contain_text(["1Annghost", "2Bobyou"])
    await assert_fits_width(page)

    await page.goto(f"/r/{race}/overlay")
    await expect(page.locator("#field")).to_contain_text("Lost to the ghost of")
    await expect(page.locator(".racer-row")).to_have_text(re.compile("^2 Bob.*Finished$"))


async def test_practice_and_a_hurried_bot_are_called_what_they_are(visit, api, backstage):
    ann, bot = await api.player("Ann"), await api.player("Bot", bot=True)
    [source] = await backstage.play(beside_a_bot(ann["id"], bot["id"], 10))
    [race] = await backstage.play(practice(source, ann["id"], 30, after_ms=4000))
    page = await visit(f"/r/{source}", token=ann["token"], permissions=["clipboard-read"])
    await expect(headline(page)).to_have_text(re.compile(r"\(bot\) won$"))
    await expect(standings(page).first).to_contain_text("fast-forwarded")
    await button(page, "To the end").click()
    await expect(page.locator(".tile-outcome", has_text="Fast-forwarded")).to_be_visible()
    await page.goto(f"/r/{source}/overlay")
    await expect(page.locator(".racer-row").first).to_contain_text("Fast-forwarded")

    record = (await api.get(f"/races/{source}/record")).text
    await page.goto("/verify")
    upload = {"name": "race.json", "mimeType": "application/json", "buffer": record.encode()}
    await page.locator("#file").set_input_files(upload)
    await expect(page.get_by_role("row", name="Bot")).to_contain_text("fast-forwarded")
    report = await asyncio.to_thread(samedeal, "verify", "-", stdin=record)
    assert "Bot (fast-forwarded)" in report.stdout

    await page.goto(f"/r/{race}")
    await button(page, "To the end").click()
    await expect(page.locator(".tile-outcome")).to_have_text("Finished in 0:04.0")
    await expect(headline(page)).to_have_text("You finished this practice in 0:04.0")
    await expect(page.get_by_text("Play began 30 moves in")).to_be_visible()
    await button(page, "Challenge a friend").click()
    await button(page, "Share the challenge").click()
    await expect(page.get_by_text("Challenge copied.")).to_be_visible()
    assert "from a practice position" in await page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("ending", ["You stopped", "Time ran out"])
async def test_the_result_takes_the_focus_when_a_run_ends(visit, api, ending):
    ann = await api.player("Ann")
    race = await api.create(ann, seats=1, time_limit_s=600 if ending == "You stopped" else 2)
    await api.join(race["id"], ann)
    page = await visit(race["url"], token=ann["token"])
    await button(page, "Ready").click()
    if ending == "You stopped":
        await button(page, "Stop").click()
        await page.get_by_role("dialog").get_by_role("button", name="Stop").click()
    heading = page.get_by_role("heading", name=ending)
    await expect(heading).to_be_focused()
    await expect(heading).to_have_accessible_description("0 of 52 cards home, for 0 points.")


async def test_a_racer_who_stops_before_the_others_is_told_so(visit, api):
    race = await api.running()
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"])
    await expect(my_table(page)).to_be_visible()
    await race.sockets[0].play(["stop"])
    await expect(page.get_by_text("You stopped on 0 points.")).to_be_focused()


async def test_each_racers_score_is_added_up(visit, server):
    log = eventful()
    page = await visit(f"/r/{await stored(server, log)}")
    rows = page.get_by_role("table", name="How the score came about").get_by_role("row")
    for index, end in enumerate(log.race.standings):
        await page.get_by_label("Whose score").select_option(index=index)
        await expect(rows.last).to_have_text(f"Score{end.score}")
        *parts, _ = await rows.locator("td:last-child").all_inner_texts()
        assert sum(int(part.replace("\u2212", "-")) for part in parts) == end.score


async def test_a_result_stands_without_its_report(visit, api, backstage):
    visit.allow("503")
    ann = await api.player("Ann")
    [source] = await backstage.play(alone(ann["id"], after_ms=60_000))
    [race] = await backstage.play(against(source, ann["id"], after_ms=72_500))
    page = await visit(token=ann["token"])
    await page.route("**/report", lambda route: route.fulfill(status=503))
    await page.goto(f"/r/{race}")
    await expect(headline(page)).to_have_text("You got home in 1:12.5")
    await page.unroute("**/report")
    await expect(headline(page)).to_contain_text("You lost to")


async def test_a_match_offers_a_new_opponent_and_no_link_to_one_who_is_gone(visit, api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    [race] = await backstage.play(finished(ann["id"], bob["id"], **MATCH))
    await backstage.store.players.erase(bob["id"])
    page = await visit(f"/r/{race}", token=ann["token"], **PHONE)
    await expect(button(page, "New opponent")).to_be_in_viewport(ratio=1)
    await expect(page.get_by_role("list", name="Ratings")).to_contain_text("Former player")
    await expect(page.locator(f".result a[href='/p/{ann['id']}']")).to_have_count(2)
    await expect(page.locator(f"a[href='/p/{bob['id']}']")).to_have_count(0)


async def test_help_at_the_table_has_the_games_rules(visit, api):
    race = await api.running(["Ann"], game="martha")
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"], **PHONE)
    await expect(my_table(page)).to_be_visible()
    await page.keyboard.press("?")
    rules = page.get_by_role("dialog", name="How to play")
    await expect(rules).to_contain_text("An empty pile stays empty. Nothing may be put there")
    await expect(rules).to_contain_text("10 for each card brought home")


async def test_a_link_to_a_position_that_is_not_there_says_so(visit, api, backstage):
    [race] = await backstage.play(finished(*await backstage.players("Ann Bob"), tied=True))
    page = await visit()
    notice = page.locator(".replay").get_by_role("alert")
    for fragment, words in {
        "seat=9": "to seat 9, where nobody raced",
        "seat=1&move=40": "to move 40, but \u2068Bob\u2069 made 1 move",
        "at_ms=90000": "to 1:30.0, but the race took 0:00.0",
        "seat=1&move=-2": "cannot be read",
    }.items():
        await page.goto(f"/r/{race}#{fragment}")
        await expect(notice).to_contain_text(words)
        await expect(notice).to_be_in_viewport()
    await page.goto(f"/r/{race}#seat=1&move=1")
    await expect(notice).to_be_hidden()


async def test_practice_from_the_losing_move_starts_before_it(visit, api, backstage):
    ann = await api.player("Ann")
    [race] = await backstage.play(alone(ann["id"], 12))
    lost = {"seat": 0, "outcome": "thrown_away", "winnable_after": 7, "lost_after": 8, "line": []}
    page = await visit(token=ann["token"])
    review = {"complete": True, "seats": [lost]}
    await page.route("**/review", lambda route: route.fulfill(json=review))
    await page.goto(f"/r/{race}")
    await button(page, "Show the move").click()
    await expect(page.get_by_text("starts just before move 8")).to_be_visible()
    await button(page, "Play from here").click()
    await expect(my_table(page)).to_be_visible()
    started = await backstage.hub.race(re.search(r"/r/(\w+)", page.url)[1])
    assert list(started.dealt.opening) == list(map(str, winnable("munger")[1][:7]))
