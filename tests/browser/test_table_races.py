"""Whole races, and what is offered on the way."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from samedeal.rules import GAMES, can_finish, deal, play, shuffle
from tests.browser.support import INSECURE_HOST, PHONE, assert_accessible
from tests.browser.tables import MINE, Racer, Wire, deck_with, sit
from tests.client.node import position
from tests.support.deals import winnable


def until_finish(game_id):
    """A deal, its table, and the moves after which it can be finished."""
    seed, line = winnable(game_id)
    table = start = deal(GAMES[game_id], shuffle(seed))
    moves = []
    while not can_finish(table):
        moves.append(line[len(moves)])
        table = play(table, moves[-1])
    return seed, start, moves


async def join(visit, race, **device):
    racer = Racer(await visit(race["url"], **device))
    await racer.button("Join").click()
    await racer.button("Ready").click()
    return racer


@pytest.mark.parametrize("game_id", ["martha", "munger"])
async def test_two_browsers_race_to_a_win(visit, api, game_id):
    seed, table, moves = until_finish(game_id)
    race = await api.create(await api.player(), game=game_id, seed=seed)
    fast, slow = await join(visit, race, **PHONE), await join(visit, race)
    await asyncio.gather(fast.shows(table.board()), slow.shows(table.board()))

    last, part_way = await asyncio.gather(
        fast.play(table, moves[:-1], fast.drag), slow.play(table, moves[:5], slow.drag)
    )
    for racer, rival, reached in ((fast, 1, part_way), (slow, 0, last)):
        figure = racer.page.locator(f".play-rivals [data-seat='{rival}'] .figure")
        await expect(figure).to_have_text(str(reached.score))
    await expect(slow.page.locator(".play-scoreboard")).to_contain_text("2nd of 2")

    await expect(fast.button("Finish")).to_be_hidden()
    await fast.drag(moves[-1])
    await fast.button("Finish").tap()
    await slow.is_told("has finished in")
    await slow.button("Stop").click()
    await slow.page.get_by_role("dialog").get_by_role("button", name="Stop").click()
    for racer in (fast, slow):
        await expect(racer.page.locator("[data-screen=result]")).to_be_visible()
    standings = (await api.race(race["id"]))["standings"]
    assert [(each["seat"], each["status"]) for each in standings] == [(0, "won"), (1, "stopped")]
    assert standings[1]["score"] == part_way.score


async def test_a_whole_race_by_keyboard_over_plain_http_and_with_motion(visit, api, server):
    seed, table, moves = until_finish("munger")
    race = await api.running(["Ann"], seed=seed)
    base_url = server.url.replace("127.0.0.1", INSECURE_HOST)
    racer = await sit(visit, race, base_url=base_url, reduced_motion="no-preference")
    assert not await racer.page.evaluate("isSecureContext")
    await racer.play(table, moves, racer.type)
    await expect(racer.page.get_by_role("log")).to_contain_text("You can finish now")
    await racer.page.keyboard.press("f")
    await expect(racer.page.locator("[data-screen=result]")).to_be_visible()
    assert (await api.race(race.id))["standings"][0]["status"] == "won"


async def test_the_cursor_moves_part_of_a_run_and_every_step_is_spoken(visit, api):
    deck = deck_with(
        "munger", t1="9H", t2="QD 8S", t3="7H", t4="8C", t5="KC", t6="KD", t7="KS", s="KH"
    )
    racer = await sit(visit, await api.running(deck=deck))
    keys, log = racer.page.keyboard, racer.page.get_by_role("log")
    await keys.press("2")
    await expect(log).to_contain_text("8 of spades to 9 of hearts, pile 1.")
    await expect(log).to_contain_text("Turned up Queen of diamonds.")
    for key in ("Shift+3", "1", "ArrowRight", "ArrowUp", "Space"):
        await keys.press(key)
    await expect(log).to_contain_text("Holding 7 of hearts. It can go to: pile 4.")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter", "d", "s"):
        await keys.press(key)
    await racer.shows(t1="8S", t4="7H")
    await expect(racer.page.locator(":focus")).to_have_accessible_name(
        re.compile(r"pile 4: 7 of hearts, 8 of clubs, 1 face down, \w+ of \w+, 1 face down")
    )
    await expect(log).to_contain_text("Drew King of hearts.")
    await expect(log).to_contain_text("You: 0 home, 10 points.")

    # A screen reader's click comes without a pointer.
    await racer.button("pile 4: 7 of hearts").dispatch_event("click")
    await racer.shows(t1="7H")
    await racer.card("7H").dispatch_event("click")
    await racer.shows(t4="7H")


async def test_the_table_and_its_dialogs_pass_axe_and_the_options_last(visit, api):
    racer = await sit(visit, await api.running(["<b>x</b>", "مريم", "<b>x</b>"]), **PHONE)
    page = racer.page
    await expect(page.locator(".play-rivals [data-seat='2']")).to_contain_text("<b>x</b> #3")
    await assert_accessible(page, themes=["light"])
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog")).to_contain_text("Play from the reserve")
    await assert_accessible(page, themes=["dark"])
    await page.keyboard.press("d")
    await page.keyboard.press("Escape")

    await racer.button("Menu").click()
    await assert_accessible(page, themes=["light"])
    rules = await page.get_by_role("link", name="Rules").get_attribute("href")
    assert (await api.http.get(rules)).status_code == 200
    for option in ("Four colours", "Left-handed layout", "Letter and number keys"):
        await page.get_by_label(option).click()
    await page.reload()
    await racer.dealt()
    await page.keyboard.press("d")
    assert (await racer.board())["w"] == []
    assert (await racer.strip("s"))[0] < (await racer.strip("f1"))[0]
    colours = "all => new Set(all.map((face) => getComputedStyle(face).color)).size"
    assert await page.locator(f"{MINE} [data-suit]").evaluate_all(colours) == 4


async def test_stopping_is_offered_only_where_no_take_back_or_part_of_a_run_helps(visit, api):
    race = await api.running(game="martha")
    racer = await sit(visit, race, wire=Wire(), clock=True)
    snapshot = await race.sockets[0].sync()
    for stuck, piles in (
        (True, {"t1": "## 4S", "t2": "## KS 7C", "f2": 5}),
        (False, {"t1": "## 4S", "t2": "## KS 6C", "f2": 5}),
        (True, {"t1": "## KD 9H 8S 7H", "t2": "## KH 8C", "f4": 5}),
        (False, {"t1": "## KD 9H 8S 7H", "t2": "## KH 8C", "f4": 7}),
        (True, {"t1": "## KD"}),
    ):
        await racer.show(snapshot, position("martha", **piles).board())
        await racer.page.clock.run_for(1000)
        await expect(racer.page.locator(".play-stuck")).to_be_visible(visible=stuck)
    await racer.button("Stop with 0 points").click()
    assert (await race.sockets[0].until("seat_ended"))["status"] == "stopped"
