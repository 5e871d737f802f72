"""Moves made without a connection are kept, and the racer is told of any that do not count."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.tables import Racer, Wire, sit
from tests.support.deals import winnable

BACK_ONLINE = "dispatchEvent(new Event('online'))"


@pytest.fixture(autouse=True)
def _failed_requests_are_expected(visit):
    visit.allow("net::ERR")


async def offline_racer(visit, race):
    racer = await sit(visit, race, wire=Wire())
    await racer.wire.cut()
    await expect(racer.page.locator("#link")).to_contain_text("Your moves are kept.")
    return racer


async def second_tab(racer):
    page = await racer.page.context.new_page()
    await page.goto(racer.page.url)
    return Racer(page)


async def moves_of(api, race):
    return (await api.race(race.id))["seats"][0]["moves"]


async def test_they_are_played_after_a_reload(visit, api):
    race = await api.running(undo="free")
    racer = await offline_racer(visit, race)
    await racer.drag("t1-t3")
    await racer.button("Undo").click()
    await racer.click("s")
    await racer.page.goto("about:blank")
    await racer.wire.mend()
    await racer.page.goto(f"/r/{race.id}")

    assert (await race.sockets[0].until("moved", n=3))["move"] == "draw"
    await racer.shows({"w": ["KH"]}, t1="3H")
    await racer.page.reload()
    await racer.shows({"w": ["KH"]}, t1="3H")
    assert await moves_of(api, race) == 3
    await expect(racer.page.locator(".toast")).to_have_count(0)


async def test_a_second_tab_plays_them_once(visit, api):
    race = await api.running()
    first = await offline_racer(visit, race)
    await first.drag("t1-t3")
    await first.click("s")
    await (await second_tab(first)).shows({"w": ["KH"]}, t3="3H")

    await first.wire.mend()
    await first.page.evaluate(BACK_ONLINE)
    await first.shows({"w": ["KH"]}, t3="3H")
    await expect(first.page.locator(".play-notice")).to_be_hidden()
    assert await moves_of(api, race) == 2


@pytest.mark.parametrize("told", ["this tab", "a new tab"])
async def test_those_that_another_device_has_overtaken_are_reported(visit, api, told):
    race = await api.running()
    racer = await offline_racer(visit, race)
    await racer.drag("t1-t3")
    await racer.drag("t2-t3")
    await race.sockets[0].play(["draw"])

    news = "This seat has moved in another tab. Your last 2 moves here did not count."
    if told == "this tab":
        await racer.wire.mend()
        await racer.is_told(news)
    else:
        racer = await second_tab(racer)
        await expect(racer.page.get_by_role("alert")).to_have_text(news)
    await racer.shows({"w": ["KH"]}, t1="3H")
    assert await moves_of(api, race) == 1


@pytest.mark.parametrize("trouble", ["lag", "offline", "reload"])
async def test_one_that_comes_after_the_end_is_reported(visit, api, trouble):
    seed, line = winnable("munger")
    race = await api.running(after_win_s=0, seed=seed)
    racer = await sit(visit, race, wire=Wire())
    if trouble == "lag":
        racer.wire.hold()
    else:
        await racer.wire.cut()
    await race.sockets[1].play(line)
    await race.sockets[1].until("finished")
    await racer.click("s")

    if trouble == "reload":
        await racer.page.goto("about:blank")
    racer.wire.release() if trouble == "lag" else await racer.wire.mend()
    if trouble == "reload":
        await racer.page.goto(f"/r/{race.id}")
    news = "The time ran out first. Your last move here did not count."
    await expect(racer.page.get_by_role("alert")).to_have_text(news)
    await expect(racer.page.locator(".standings")).to_be_visible()


@pytest.mark.parametrize("line", ["cut", "silent"])
async def test_the_stock_is_not_drawn_through_unseen(visit, api, line):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire())
    racer.wire.go_silent() if line == "silent" else await racer.wire.cut()
    await racer.click("s")
    await asyncio.sleep(1.1)
    for _ in range(3):
        await racer.click("s")
    await racer.is_told("You can draw again once the last card has shown.")

    await racer.wire.mend()
    await racer.shows({"w": ["KH"]})
    assert await moves_of(api, race) == 1


async def test_a_device_that_knows_it_is_offline_draws_one_card_however_fast(visit, api):
    racer = await sit(visit, await api.running(), wire=Wire())
    racer.wire.go_silent()
    async with racer.at_once():
        await racer.page.evaluate("dispatchEvent(new Event('offline'))")
        for _ in range(4):
            await racer.click("s")
    assert len((await racer.board())["w"]) == 1


async def test_an_undo_that_only_the_server_can_show_is_refused(visit, api):
    race = await api.running(undo="free")
    await race.sockets[0].play(["t1-t3"])
    racer = await offline_racer(visit, race)
    await racer.button("Undo").click()
    await racer.is_told("That move can be undone once it is back.")
    await racer.click("s")
    await racer.shows({"w": ["##"]}, t3="3H")


async def test_a_stop_says_that_it_waits_and_that_it_was_overtaken(visit, api):
    race = await api.running()
    racer = await offline_racer(visit, race)
    await racer.button("Stop").click()
    await racer.page.get_by_role("dialog").get_by_role("button", name="Stop").click()
    await racer.is_told("Your run ends as soon as it is back.")

    await race.sockets[0].play(["draw"])
    await racer.wire.mend()
    await racer.is_told("This seat has moved in another tab. Your stop here did not count.")
