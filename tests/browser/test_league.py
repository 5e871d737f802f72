"""Quick matches, the daily deal, ghosts and identity, as their players meet them."""

import re

import pytest_asyncio
from playwright.async_api import expect

from samedeal.hosting.private_redis import private_url
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button, my_table
from tests.support.clients import eventually
from tests.support.deals import winnable
from tests.support.seasons import MATCH, finished, open_node, season

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
RACE = re.compile(r"/r/(\w+)")


@pytest_asyncio.fixture(loop_scope="session")
async def backstage(server):
    async with open_node(private_url(server.data_dir)) as node:
        yield node


def link(page, name):
    return page.get_by_role("link", name=name)


async def look_over(page, themes=("light",)):
    await assert_accessible(page, themes)
    await assert_fits_width(page)


async def race_at(page):
    await page.wait_for_url(RACE)
    return RACE.search(page.url)[1]


async def clipboard(page):
    await expect(page.get_by_role("alert").filter(has_text="copied")).to_be_visible()
    return await page.evaluate("navigator.clipboard.readText()")


async def nobody_waits(api):
    async def check():
        return not any((await api.get("/queue")).json()["waiting"].values())

    await eventually(check)


async def test_a_quick_match_from_the_button_to_the_new_rating(visit, api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    page = await visit("/", token=ann["token"], **PHONE)
    await button(page, "Quick match: Munger").click()
    await expect(page.get_by_role("heading", name="Finding an opponent")).to_be_visible()
    race_id = (await api.post("/queue", bob, json={"game": "munger"})).json()["race"]
    assert await race_at(page) == race_id
    await expect(page.get_by_text(re.compile(r"0:\d\d to get ready"))).to_be_visible()
    await button(page, "Ready").click()
    [theirs] = (await api.start(race_id, [bob])).sockets
    await theirs.play(["stop"])
    await (await api.socket(race_id, ann)).play([*await backstage.scoring_moves(race_id), "stop"])

    await expect(button(page, "New opponent")).to_be_visible()
    if (await api.race(race_id))["rated"]:  # A machine that stalls is an outage.
        changes = page.get_by_role("list", name="Ratings").get_by_role("listitem")
        await expect(changes).to_have_text(["Annprovisional1500±0", "Bobprovisional1405\u221295"])
        await expect(page.get_by_text("The rival hardly played")).to_contain_text("10 more matches")
    await look_over(page, ("light", "dark"))


async def test_who_is_let_down_goes_back_in_the_queue(visit, api, backstage):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    await backstage.play(finished(bob["id"], ann["id"], **MATCH))
    page = await visit("/leaderboards?game=munger", token=ann["token"])
    await button(page, "Quick match").click()
    first = (await api.post("/queue", bob, json={"game": "munger"})).json()["race"]
    await race_at(page)
    await expect(page.get_by_text("is rated 1595. You have won 0 and lost 1.")).to_be_visible()
    await api.request("DELETE", "/queue", bob)
    await expect(page.get_by_text("No rating has changed.")).to_be_visible()
    second = (await api.post("/queue", cy, json={"game": "munger"})).json()["race"]
    await page.wait_for_url(f"**/r/{second}")
    assert second != first

    await button(page, "Leave").click()
    await page.wait_for_url("**/")
    await nobody_waits(api)


async def test_a_leaver_sees_why_they_wait_and_is_then_queued(visit, api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    page = await visit("/leaderboards?game=munger", token=ann["token"], **PHONE)
    visit.allow("429")
    waits, until = "sd:{queue}:waits", backstage.store.clock.now() + 10**5
    await backstage.store.database.call("ZADD", waits, until, ann["id"])
    await page.clock.install()
    await button(page, "Quick match").click()
    await expect(page.get_by_text("You left or missed several matches.")).to_be_visible()
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"1:[1-4]\d"))
    await look_over(page)

    await backstage.store.database.call("ZREM", waits, ann["id"])
    await page.clock.fast_forward(10**5)

    race_id = (await api.post("/queue", bob, json={"game": "munger"})).json()["race"]
    assert await race_at(page) == race_id


async def test_after_a_wait_a_bot_is_offered_and_so_is_a_game_with_somebody_waiting(visit, api):
    other = await visit("/leaderboards?game=martha")
    page = await visit(**PHONE)
    await page.clock.install(time=0)
    await page.goto("/leaderboards?game=munger")
    await page.clock.pause_at(3600)
    for each in (other, page):
        await button(each, "Quick match").click()
    await expect(button(page, "Cancel")).to_be_visible()
    await expect(button(page, "Race a bot instead")).to_be_hidden()
    await page.clock.fast_forward(8000)
    await page.clock.resume()
    await expect(button(page, "Meet a player waiting at Martha")).to_be_visible()
    await look_over(page)
    await other.keyboard.press("Escape")
    await button(page, "Race a bot instead").click()
    await nobody_waits(api)
    await page.get_by_role("button", name="Casual").click()
    race = await api.race(await race_at(page))
    assert (race["rated"], [seat["bot"] for seat in race["seats"]]) == (False, [False, True])


async def test_a_visitor_plays_the_daily_deal_once_and_shares_it(visit):
    page = await visit("/daily?game=munger", **CLIPBOARD)
    await button(page, "Play today's deal").click()
    run = await race_at(page)
    await expect(page.get_by_text("You have one try")).to_be_visible()
    await look_over(page)
    await button(page, "Ready").click()
    await expect(my_table(page)).to_be_visible()
    await button(page, "Stop").click()
    await page.get_by_role("dialog").get_by_role("button", name="Stop").click()
    await expect(page.get_by_text(re.compile(r"You stand \d+\w\w of \d+"))).to_be_visible()
    await expect(button(page, "Challenge a friend")).to_have_count(0)
    await look_over(page)
    await link(page, "The day's board").click()
    await page.wait_for_url("**/daily?*")
    await button(page, "Share my result").click()
    assert "\n0 cards home\nhttp://" in await clipboard(page)
    await expect(page.locator("tr[aria-current]")).to_contain_text("0 points")
    await expect(link(page, "See my run")).to_have_attribute("href", f"/r/{run}")
    await look_over(page)


async def test_a_challenge_goes_to_a_friend_who_beats_the_ghost(visit, api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    [source] = await backstage.play(finished(ann["id"], won_in_ms=187_400))
    page = await visit(f"/r/{source}", token=ann["token"], **CLIPBOARD)
    await button(page, "Challenge a friend").click()
    await button(page, "Share the challenge").click()
    dare = await clipboard(page)
    assert dare.startswith("I won in 3:07.4 at Munger.")
    await look_over(page)

    friend = await visit(dare.split()[-1], token=bob["token"], **PHONE)
    await expect(friend.get_by_role("heading", level=1)).to_contain_text("Ann won in 3:07.4")
    await look_over(friend)
    await button(friend, "Race the ghost").click()
    race_id = await race_at(friend)
    await expect(friend.get_by_text("a recording: won in 3:07.4")).to_be_visible()
    [socket] = (await api.start(race_id, [bob])).sockets
    await expect(my_table(friend)).to_be_visible()
    await expect(friend.get_by_text("ghost").first).to_be_visible()
    await socket.play(winnable("munger")[1])
    await expect(
        friend.get_by_text(re.compile(r"You beat .* by 1\d\d\.\d seconds"))
    ).to_be_visible()
    original = link(friend, "Watch the original")
    await expect(original).to_have_attribute("href", f"/r/{source}#seat=0")
    await look_over(friend)


async def test_a_board_leads_to_a_profile_and_through_its_history(visit, api, backstage):
    player = await api.player("Zoë")
    players = [player["id"], *await backstage.players(f"{'W' * 32} مريم Otter otter")]
    await backstage.play(*season(players, 20), *[finished(*players[:2], **MATCH)] * 20)
    page = await visit("/leaderboards?game=munger&top=1000", token=player["token"], **PHONE)
    await look_over(page, ("light", "dark"))
    await page.locator(f"a[href='/p/{players[0]}']").first.click()
    await expect(page.get_by_role("img", name="The rating went from 1500")).to_be_visible()
    await expect(
        page.get_by_role("table", name="Rivals").get_by_role("row").nth(1)
    ).to_contain_text("WWW")
    await look_over(page, ("light", "dark"))
    await link(page, "Earlier races").click()
    await expect(page.get_by_role("heading", name="Earlier races")).to_be_visible()
    async with page.expect_download() as downloading:
        await link(page, "CSV").click()
    assert (await downloading.value).suggested_filename == f"samedeal-{players[0]}.csv"


async def test_a_guest_renames_moves_to_a_phone_and_erases_themselves(visit, api):
    visit.allow("400")
    ann = await api.player("Ann")
    page = await visit(f"/p/{ann['id']}", token=ann["token"], **PHONE)
    await button(page, "Change name").click()
    for name in ("x" * 33, "Zoë"):
        await page.get_by_label("Your name").fill(name)
        await button(page, "Save").click()
        if name != "Zoë":
            await expect(page.get_by_role("alert")).to_contain_text("at most 32 characters")
            await look_over(page)
            await button(page, "Cancel").click()
            await button(page, "Change name").click()
            await expect(page.get_by_label("Your name")).to_have_value("Ann")
            await expect(page.get_by_role("alert")).to_be_hidden()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Zoë")

    await button(page, "Use on another device").click()
    await page.wait_for_function("() => document.querySelector('.device-code img')?.naturalWidth")
    await look_over(page)
    await expect(page.get_by_role("dialog")).to_contain_text("works only on this computer")
    address = await page.get_by_role("textbox", name="The link").input_value()
    phone = await visit(address, token=(await api.player("Guest"))["token"], **PHONE)
    await expect(phone.get_by_text("This browser is now Guest")).to_be_visible()
    await look_over(phone)
    await button(phone, "Yes, this is me").click()
    await button(phone, "Erase me").click()
    await look_over(phone)
    await button(phone, "Erase for good").click()
    await phone.wait_for_url("**/")
    assert await phone.context.cookies() == []
    assert (await api.get("/me", ann)).status_code == 401
