"""A tournament's form, its page and its projector's view."""

import asyncio
import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.features.tournaments.support import ROUND, cup, open_races

TOURNAMENT_URL = re.compile(r"/t/(?!new)\w+$")


def sentence(page):
    return page.locator(".cup-next").get_by_role("status")


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def rows(page):
    return page.locator(".cup-table tbody tr")


async def test_the_form_keeps_what_was_typed_and_can_run_it_again_without_seeds(visit, api):
    visit.allow("status of 4")
    page = await visit("/", timezone_id="Asia/Tokyo", **PHONE)
    await link(page, "Run a tournament").tap()
    name, create = page.locator("[name=name]"), button(page, "Create tournament")
    await name.fill("x" * 61)
    await button(page, "Remove round 3").tap()
    await page.get_by_role("combobox", name="Round 2").select_option("Munger")
    await page.get_by_text("Settings of round 2").tap()
    await page.get_by_role("textbox", name="Seed").fill("our secret")
    await page.get_by_role("radio", name="Live boards").check()
    await page.get_by_role("radio", name="At a set time").check()
    await page.locator("[name=starts_at]").fill("2001-01-01T19:30")
    await create.tap()
    await expect(page.get_by_role("alert")).to_contain_text("between now and a year from now")
    await expect(page.locator("[name=starts_at]")).to_be_focused()

    start = (datetime.now(UTC) + timedelta(days=3)).replace(hour=10, minute=30, second=0)
    await page.locator("[name=starts_at]").fill(f"{start:%Y-%m-%d}T19:30")
    await create.tap()
    await expect(page.get_by_role("alert")).to_have_text("A name has at most 60 characters.")
    await expect(name).to_be_focused()
    await assert_accessible(page)
    await assert_fits_width(page)

    await name.fill("<b>Cup</b>")
    await page.get_by_label("Your name").fill("x" * 40)
    await create.tap()
    await expect(page.get_by_role("alert")).to_have_text("A name has at most 32 characters.")
    await expect(page.get_by_label("Your name")).to_be_focused()
    await page.get_by_label("Your name").fill("Olga")
    await create.tap()
    await expect(page).to_have_url(TOURNAMENT_URL)
    await expect(page.get_by_role("heading", level=1)).to_have_text("<b>Cup</b>")
    await expect(sentence(page)).to_contain_text("at 7:30 PM.")
    made = (await api.get(f"/tournaments/{page.url.rpartition('/')[2]}")).json()
    assert made["organiser"]["name"] == "Olga"
    assert made["starts_at"] == int(start.timestamp()) * 1000
    assert [
        (r["settings"]["game"], r["settings"]["watch"], r["known_deal"]) for r in made["rounds"]
    ] == [
        ("martha", "sealed", False),
        ("munger", "live", True),
    ]

    await button(page, "Cancel the tournament").tap()
    await button(page, "Cancel it").tap()
    await link(page, "Run it again").tap()
    await expect(name).to_have_value("<b>Cup</b>")
    await expect(page.get_by_role("combobox", name="Round 2")).to_have_value("munger")
    assert "our secret" not in await page.content()


async def test_a_stranger_joins_is_taken_to_the_race_once_and_ends_on_the_podium(visit, api):
    event = await cup(api, ["Ann"])
    page = await visit(f"/t/{event.id}", **PHONE)
    await page.get_by_label("Your name").fill("Ann")
    await expect(button(page, "Join")).to_be_in_viewport(ratio=1)
    await button(page, "Join").tap()
    await expect(sentence(page)).to_contain_text("You are in.")
    await expect(rows(page)).to_have_text([re.compile("Ann #[12]$"), re.compile("Ann #[12]you")])
    await expect(link(page, "Munger")).to_have_attribute("target", "_blank")
    await button(page, "Withdraw").dblclick(delay=100)
    await expect(sentence(page)).to_contain_text("You have withdrawn.")
    await button(page, "Come back").tap()
    await expect(sentence(page)).to_contain_text("You are in.")

    [race] = open_races(await event.start(1))
    await expect(page).to_have_url(re.compile(f"/r/{race['id']}"))
    await page.go_back()
    await expect(sentence(page)).to_contain_text("Your race is open.")
    await expect(link(page, "Go to your race")).to_be_visible()
    await expect(button(page, "Stay here")).to_be_hidden()

    [cookie] = await page.context.cookies()
    me = {"id": await page.locator("body").get_attribute("data-player"), "token": cookie["value"]}
    event.players.append(me)
    await event.play(race, winner=me)
    await expect(sentence(page)).to_have_text("The tournament is over. You came 1st of 2.")
    await expect(page.get_by_role("list", name="Podium").get_by_role("listitem")).to_have_count(2)
    await expect(link(page, "Replay round 1")).to_have_attribute("href", f"/r/{race['id']}")
    await expect(link(page, "Download the record")).to_be_visible()
    await assert_accessible(page)
    await assert_fits_width(page)


async def test_the_organiser_runs_it_and_a_dialog_and_the_focus_survive_updates(visit, api):
    event = await cup(api)
    page = await visit(f"/t/{event.id}", token=event.organiser["token"])
    remove = page.get_by_role("button", name=re.compile("Remove .Cy"))
    await remove.focus()
    await event.ask("POST", "/withdraw", event.players[0])
    await expect(rows(page)).to_have_count(2)
    await expect(remove).to_be_focused()
    await page.keyboard.press("Enter")
    await event.ask("POST", "/join", event.players[0])
    await expect(rows(page)).to_have_count(3)
    await expect(page.get_by_role("dialog")).to_contain_text("cannot join again")
    await button(page, "Remove").click()
    await expect(rows(page)).to_have_text(["Ann", "Bob"])

    await button(page, "Change round 1").click()
    await page.get_by_text("More settings").click()
    await expect(page.get_by_role("textbox", name="Seed")).to_have_value(ROUND["seed"])
    await page.get_by_label("Time limit").select_option("3 minutes")
    await button(page, "Save").click()
    await button(page, "Add a round").click()
    await button(page, "Add").click()
    await expect(page.locator(".cup-rounds > li")).to_contain_text(
        ["Known deal · 3 min", "Hard deal · 3 min"]
    )

    await button(page, "Pause").click()
    await button(page, "Resume").click()
    await button(page, "Start round 1").click()
    await expect(link(page, "Watch round 1")).to_be_visible()
    await assert_accessible(page)
    await button(page, "Void round 1").click()
    await button(page, "Void and replay").click()
    await expect(sentence(page)).to_contain_text("The results of round 1 are void.")

    await button(page, "Add bots").click()
    await page.get_by_label("How many").select_option("2")
    await page.get_by_role("button", name="Beginner").click()
    await expect(rows(page).get_by_text("bot", exact=True)).to_have_count(2)


async def test_nobody_is_sent_to_another_page_while_the_server_is_out_of_reach(visit, api):
    visit.allow("net::ERR_")
    event = await cup(api, ["Ann", "Bob"], rounds=[ROUND] * 2)
    page = await visit(token=event.players[0]["token"])
    asked_from, sockets, reachable = [], [], asyncio.Event()
    reachable.set()

    async def connect(socket):
        await reachable.wait()
        socket.connect_to_server()
        sockets.append(socket)

    async def fail_at_the_end_of_the_notice(route):
        asked_from.append(page.url)
        await (route.abort() if len(asked_from) == 2 else route.continue_())

    await page.route("**/api/v1/races/*", fail_at_the_end_of_the_notice, times=3)
    await page.route_web_socket(re.compile(r"/tournaments/\w+/ws"), connect)
    await page.goto(f"/t/{event.id}")
    [race] = open_races(await event.start(1))
    await expect(button(page, "Ready")).to_be_visible()
    assert [url.endswith(event.id) for url in asked_from] == [True] * 3

    await event.play(race)
    await expect(button(page, "Stay here")).to_be_visible()
    reachable.clear()
    await sockets[-1].close()
    await expect(button(page, "Stay here")).to_be_hidden()
    reachable.set()
    await expect(button(page, "Stay here")).to_be_visible()


async def test_on_a_races_page_an_organiser_who_plays_is_told_to_start_and_can_come_back(
    visit, api
):
    event = await cup(api, ["Ann"], rounds=[ROUND] * 2)
    event.players.append(event.organiser)
    await event.ask("POST", "/join")
    [race] = open_races(await event.start(1))
    await event.play(race)
    await event.ask("POST", "/withdraw")
    page = await visit(f"/r/{race['id']}", token=event.organiser["token"], **PHONE)
    await button(page, "Come back").tap()
    await expect(page.locator(".event-worth")).to_contain_text("Start round 2 when everybody")
    await expect(button(page, "Come back")).to_be_hidden()

    await page.context.clear_cookies()
    await page.reload()
    await expect(page.locator(".event-worth")).to_have_text(
        "Waiting for the organiser to start round 2."
    )


async def test_a_bracket_of_five_on_a_phone_and_on_the_projector(visit, api):
    event = await cup(api, ["Ann", "Bob", "Cy", "Dee", "Eve"], format="knockout")
    phone = await visit(f"/t/{event.id}", **PHONE)
    screen = await visit(f"/t/{event.id}/screen", viewport={"width": 1280, "height": 720})
    await expect(screen.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    await expect(screen.get_by_role("listitem")).to_have_count(5)

    [race] = open_races(await event.start(1))
    await expect(screen.locator(".racer-row")).to_have_count(2)
    await expect(screen.get_by_text(re.compile(r"0 of 2 ready · \d:\d\d left"))).to_be_visible()
    await assert_accessible(screen, themes=["light"])
    await event.play(race)
    for page in (phone, screen):
        await expect(page.get_by_text("A bye: no opponent")).to_have_count(3)
        await expect(page.get_by_text("Level: won as the better seed")).to_be_visible()
    await expect(screen.get_by_text("to start the semi-finals")).to_be_visible()
    await expect(screen.locator(".cup-tree")).to_be_in_viewport(ratio=1)
    await expect(screen.locator("a, button")).to_have_count(0)
    await assert_accessible(phone)
    await assert_fits_width(phone)


async def test_a_long_table_keeps_the_own_row_in_sight_and_shows_the_rest_on_request(visit, api):
    event = await cup(api, [f"Racer {number}" for number in range(70)])
    page = await visit(f"/t/{event.id}", token=event.players[-1]["token"], **PHONE)
    await expect(rows(page)).to_have_count(65)
    await expect(page.get_by_role("rowheader", name="Racer 69")).to_be_in_viewport()
    await button(page, "Show all 70").tap()
    await expect(rows(page)).to_have_count(70)
    await page.get_by_label("Find an entrant").fill("racer 66")
    await expect(rows(page)).to_have_text(["Racer 66"])


async def test_a_link_has_a_preview_and_a_wrong_one_says_so(visit, api):
    visit.allow("status of 404")
    event = await cup(api)
    page = await visit(f"/t/{event.id}")
    await expect(page.locator("[property='og:description']")).to_have_attribute(
        "content",
        "A solitaire tournament at Munger. 3 entrants so far. "
        "Open the link to join: nobody signs up.",
    )
    for path in ("/t/nothing", "/t/%7Bx%7D/screen"):
        assert (await page.goto(path)).status == 404
        await expect(page.get_by_role("heading", level=1)).to_have_text(
            "This tournament is not here"
        )
