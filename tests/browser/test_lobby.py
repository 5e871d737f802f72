"""A race's page before the start, and when things go wrong."""

import re

from playwright.async_api import expect

from tests.browser.support import (
    INSECURE_HOST,
    PHONE,
    assert_accessible,
    assert_fits_width,
    button,
    my_table,
)
from tests.browser.tables import Wire

DISMISSED_SHARE_SHEET = """navigator.share = async (data) => {
  window.shared = data;
  throw new DOMException("Dismissed", "AbortError");
}"""


def racers(page):
    return page.get_by_role("list", name="Racers").locator(".name")


async def lobby_of(api, *names, **settings):
    players = [await api.player(name) for name in names]
    race = await api.create(players[0], **settings)
    for player in players:
        await api.join(race["id"], player)
    return race, players


async def test_a_phone_on_plain_http_copies_the_link_and_races_after_two_buttons(
    visit, api, server
):
    race, [ann] = await lobby_of(api, "Ann", seats=3, countdown_s=2)
    page = await visit(race["url"], base_url=f"http://{INSECURE_HOST}:{server.port}", **PHONE)
    assert not await page.evaluate("isSecureContext")
    await expect(page.locator(".lobby").get_by_text("get 1 min to finish")).to_be_in_viewport()
    offered = await page.get_by_label("Your name").input_value()
    await expect(button(page, "Join")).to_be_in_viewport(ratio=1)
    await page.get_by_role("button", name="Join").tap()
    await expect(racers(page)).to_have_text(["Ann", offered])

    await expect(button(page, "Share")).to_be_hidden()
    await page.get_by_alt_text("QR code").scroll_into_view_if_needed()
    await expect(page.get_by_alt_text("QR code")).to_have_js_property("complete", True)
    await button(page, "Copy link").tap()
    await expect(page.get_by_role("alert")).to_have_text("Link copied.")
    await button(page, "Change name").tap()
    await page.keyboard.press("ControlOrMeta+v")
    await expect(page.get_by_label("Your name")).to_have_value(page.url)
    await page.keyboard.press("Escape")
    await button(page, "Change name").tap()
    await expect(page.get_by_label("Your name")).to_have_value(offered)
    await page.keyboard.press("Escape")

    await page.get_by_role("button", name="Ready").tap()
    await api.start(race["id"], [ann, await api.player("Bob")])
    await expect(my_table(page)).to_be_visible()


async def test_by_keyboard_a_visitor_mends_a_bad_name_joins_shares_renames_and_leaves(visit, api):
    visit.allow("400")
    race, [ann] = await lobby_of(api, "Ann", seats=3)
    host, page = await api.socket(race["id"], ann), await visit()
    await page.add_init_script(DISMISSED_SHARE_SHEET)
    await page.goto(race["url"])
    await page.get_by_label("Your name").fill("x" * 33)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("A name has at most 32 characters.")
    await page.get_by_label("Your name").fill("  Bob ")
    await page.keyboard.press("Enter")
    await expect(button(page, "Ready")).to_be_focused()
    assert (await host.until("joined"))["name"] == "Bob"

    await button(page, "Share").press("Enter")
    assert await page.evaluate("shared") == {"text": "Race me at Munger", "url": page.url}

    await button(page, "Change name").press("Enter")
    await page.keyboard.type("Robert\n")
    assert (await host.until("renamed"))["name"] == "Robert"
    await expect(racers(page)).to_have_text(["Ann", "Robert"])
    await button(page, "Leave").press("Enter")
    assert (await host.until("left"))["seat"] == 1
    await expect(page).to_have_url("/")


async def test_the_creator_starts_without_an_entrant_who_is_never_ready(visit, api):
    race, [ann, bob] = await lobby_of(api, "Ann", "Bob")
    idle = await visit(race["url"], token=bob["token"])
    page = await visit(race["url"], token=ann["token"])
    await expect(button(idle, "Ready")).to_be_visible()
    await button(page, "Ready").dblclick(delay=100, force=True)
    await expect(page.get_by_text(re.compile("Waiting for .Bob"))).to_be_visible()
    assert (await api.race(race["id"]))["status"] == "waiting"
    await button(page, "Start now").click()
    await expect(page.get_by_role("list", name="Left out")).to_have_text(re.compile("Bob.*ready"))
    await button(page, "Start the race").click()
    await expect(my_table(page)).to_be_visible()
    await expect(idle.locator(".own-result")).to_contain_text("as you were not ready")
    await idle.reload()
    await expect(idle.locator(".own-result")).to_contain_text("as you were not ready")


async def test_anybody_else_is_offered_the_start_after_a_minute(visit, api):
    race, [_, bob] = await lobby_of(api, "Ann", "Bob")
    page = await visit(token=bob["token"])
    await page.goto(race["url"])
    await button(page, "Ready").click()
    await expect(page.get_by_text(re.compile("Waiting for .Ann"))).to_be_visible()
    await expect(button(page, "Start now")).to_be_hidden()

    # Winding the page's clock on would not last, since each pong sets it right again.
    def backdated(text):
        return re.sub(r'(?<="ready_at":)\d+', lambda at: str(int(at[0]) - 58_000), text)

    def relay(socket):
        socket.connect_to_server().on_message(lambda text: socket.send(backdated(text)))

    await page.route_web_socket(re.compile(r"/ws\?"), relay)
    await page.reload()
    await expect(button(page, "Start now")).to_be_visible()


async def test_a_bot_fills_the_race_until_it_is_removed(visit, api):
    race, [ann] = await lobby_of(api, "Ann", after_win_s=0)
    page = await visit(race["url"], token=ann["token"], **PHONE)
    await expect(page.locator(".lobby")).to_contain_text("The first win ends the race.")
    await button(page, "Add a bot").tap()
    await assert_accessible(page)
    await page.get_by_role("button", name="Expert").tap()
    await expect(racers(page).locator(".badge")).to_have_text(["bot"])
    await assert_fits_width(page)

    latecomer = await visit(race["url"])
    await expect(latecomer.get_by_text("This race is full")).to_be_visible()
    await expect(button(latecomer, "Join")).to_be_hidden()
    await page.get_by_role("button", name="Remove").tap()
    await expect(button(latecomer, "Join")).to_be_visible()


async def test_the_countdown_follows_the_server_on_a_device_five_minutes_off(visit, api):
    race, [ann] = await lobby_of(api, "Ann", seats=1, countdown_s=60)
    page = await visit(token=ann["token"])
    await page.clock.set_system_time(race["created_at"] / 1000 + 300)
    await page.goto(race["url"] + "#ready")
    await expect(page.locator(".countdown-number")).to_have_text(re.compile(r"^[3-5]\d$"))
    await expect(page).to_have_url(race["url"])
    await expect(page.get_by_text("first win")).to_have_count(0)
    await assert_accessible(page)


async def test_a_lost_connection_is_shown_until_it_is_back_with_news_of_a_cancellation(visit, api):
    ann = await api.player()
    race = (await api.post("/daily", ann, json={"game": "munger"})).json()
    visit.allow("net::ERR")
    page = await visit(token=ann["token"])
    wire = await Wire().attach(page)
    await page.goto(race["url"])
    await expect(button(page, "Ready")).to_be_visible()
    await wire.cut()
    await expect(page.get_by_text("Connection lost.")).to_be_visible()
    await assert_accessible(page)

    await api.post(f"/races/{race['id']}/leave", ann)
    await wire.mend()
    await expect(page.get_by_role("heading", name="This race was cancelled")).to_be_visible()
    await expect(page.get_by_text("Connection lost.")).to_be_hidden()
