"""Whole tournaments by the pages' own buttons, and what a race's page says when one goes wrong."""

import asyncio
import re

from playwright.async_api import expect

from samedeal.cli.verify import verify
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button, my_table
from tests.browser.test_series_evening import fall_behind, stop
from tests.browser.test_tournament import link, rows, sentence
from tests.features.tournaments.support import ROUND, cup, open_races
from tests.support.commands import succeed

GAMES = {"klondike": "Klondike", "munger": "Munger", "minerva": "Minerva"}


def secret_round(game):
    return {"game": game, "countdown_s": 0, "undo": "free"}


def screen(page):
    return page.locator("#screen")


def call(page):
    return page.get_by_role("complementary", name="Your tournament")


def way_back(page):
    return page.get_by_role("link", name=re.compile("Back to the (table|bracket)"))


async def enter(visit, event, name, **options):
    page = await visit(f"/t/{event.id}", **options)
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    await expect(sentence(page)).to_contain_text("You are in.")
    return page


async def together(pages, step):
    await asyncio.gather(*map(step, pages))


async def get_ready(page, stage):
    await expect(screen(page).locator(".lobby .eyebrow")).to_have_text(f"Cup · {stage}")
    await button(page, "Ready").click()


async def answer_the_call(page):
    """The page would go by itself in a few seconds, so the link may be gone before the click."""
    await expect(call(page)).to_be_visible()
    await page.goto(await call(page).get_by_role("link").get_attribute("href"))


async def draw_and_stop(page):
    await expect(my_table(page)).to_be_visible()
    await page.keyboard.press("d")
    await stop(page)


async def undo_and_stop(page):
    await fall_behind(page)
    await stop(page)


async def sit_through(event, number, moves=()):
    """Each API player gets ready for their race of this round, makes the moves and stops."""
    view = await event.until(lambda view: any(r["round"] == number for r in open_races(view)))

    async def sit(race, player):
        socket = await event.api.socket(race["id"], player)
        await socket.send("ready")
        await socket.until("started")
        await socket.play([*moves, "stop"])

    drawn = [(r, p) for r in open_races(view) for p in event.players if p["id"] in r["players"]]
    await asyncio.gather(*(sit(race, player) for race, player in drawn))


async def verdict_on_download(page, tmp_path):
    async with page.expect_download() as download:
        await link(page, "Download the record").click()
    await (await download.value).save_as(tmp_path / "record.json")
    return await asyncio.to_thread(succeed, verify, tmp_path / "record.json")


async def test_three_games_for_points_and_a_final(visit, api, tmp_path):
    event = await cup(api, ["Cy"], rounds=[*map(secret_round, GAMES)], final=2)
    ann, bob = pages = [await enter(visit, event, "Ann"), await enter(visit, event, "Bob", **PHONE)]
    overlay = await visit(f"/t/{event.id}/overlay")
    await expect(overlay.locator("#field")).to_have_text("3 entrants")

    for number, game in enumerate(GAMES.values(), 1):
        await event.start(number)
        stage = f"Round {number} of 3"
        # The first time they are at the table's page, and the second at a result. Both take them.
        if number == 3:
            await together(pages, answer_the_call)
        await together(pages, lambda page, stage=stage: get_ready(page, stage))
        await expect(overlay.locator("h1, #field")).to_have_text([game, stage])
        await asyncio.gather(sit_through(event, number), draw_and_stop(ann), undo_and_stop(bob))
        await expect(screen(ann)).to_contain_text("This race earned you 2 points")
        await expect(screen(bob)).to_contain_text(f"You are 2nd of 3, on {number}.")
        await together(pages, lambda page: button(page, "Stay here").click())

    await event.start(4)
    await together(pages, answer_the_call)
    await together(pages, lambda page: get_ready(page, "Final"))
    await asyncio.gather(undo_and_stop(ann), draw_and_stop(bob))
    await expect(screen(bob)).to_contain_text("The tournament is over. You came 1st of 3.")
    await assert_fits_width(bob)
    await link(bob, "Cup").tap()
    await expect(rows(bob)).to_contain_text(["Bob", "Ann", "Cy"])
    assert (await verdict_on_download(bob, tmp_path)).startswith("Valid and signed.")
    await overlay.reload()
    await expect(overlay.get_by_role("listitem")).to_have_text(["1Bob", "2Ann", "3Cy0"])


async def test_a_knockout_of_five(visit, api, tmp_path):
    event = await cup(
        api, ["Bob", "Cy", "Dee", "Eve"], format="knockout", rounds=[secret_round("munger")]
    )
    ann = await enter(visit, event, "Ann", **PHONE)
    me = await ann.locator("body").get_attribute("data-player")

    for number, stage in enumerate(("Quarter-finals", "Semi-finals", "Final"), 1):
        races = open_races(await event.start(number))
        others = sit_through(event, number, ["draw", "undo"])
        # The lot decides whether Ann has a bye.
        if any(me in race["players"] for race in races):
            await get_ready(ann, stage)
            await asyncio.gather(others, draw_and_stop(ann))
            await expect(screen(ann)).to_contain_text("You win the match.")
            await expect(button(ann, "New opponent")).to_have_count(0)
            await way_back(ann).tap()
        else:
            await others
        if stage != "Final":
            await expect(sentence(ann)).to_contain_text("through. Waiting for the organiser")

    await expect(sentence(ann)).to_have_text("The tournament is over. You came 1st of 5.")
    assert (await verdict_on_download(ann, tmp_path)).startswith("Valid and signed.")


async def test_whoever_walks_away_reads_why_they_forfeited(visit, api):
    event = await cup(api, ["Cy"], format="knockout", rounds=[ROUND], ready_s=4)
    ann = await enter(visit, event, "Ann", **PHONE)
    [race] = open_races(await event.start(1))
    await (await api.socket(race["id"], event.players[0])).send("ready")
    await expect(screen(ann)).to_contain_text(re.compile("not ready in time. .Cy. wins the match"))
    await ann.reload()
    await expect(ann.get_by_role("heading", name="This race was not played")).to_be_visible()
    await expect(screen(ann)).to_contain_text("You came 2nd of 2.")
    await expect(way_back(ann)).to_have_attribute("href", f"/t/{event.id}")
    await assert_accessible(ann)
    await assert_fits_width(ann)


async def test_a_racer_is_told_of_a_void_round_and_called_to_its_replay(visit, api):
    event = await cup(api, ["Cy"], rounds=[ROUND])
    ann = await enter(visit, event, "Ann")
    [race] = open_races(await event.start(1))
    await (await api.socket(race["id"], event.players[0])).send("ready")
    await get_ready(ann, "Round 1 of 1")
    await expect(my_table(ann)).to_be_visible()
    await event.ask("POST", "/void", round=1)
    await expect(screen(ann)).to_contain_text("The organiser voided round 1")

    [replay] = open_races(await event.start(1))
    address = f"{api.url}/r/{replay['id']}"
    await expect(ann).to_have_url(re.compile(re.escape(address)))
    await ann.go_back()
    await expect(call(ann).get_by_role("link")).to_have_attribute("href", address)
    await expect(button(call(ann), "Stay here")).to_be_hidden()
