"""The replay under a race's result."""

import re

import pytest_asyncio
from playwright.async_api import expect

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop, Undo
from samedeal.race.commands import Join, Remove, Resize
from samedeal.race.host import IDLE_MS, WARNING_MS
from samedeal.race.policies import DAILY
from samedeal.records.positions import rewind
from tests.browser.contests import racer_rows, shows, tile
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.browser.tables import Racer
from tests.records.logs import Log, stored
from tests.support.clients import Api
from tests.support.deals import winnable

REVIEW = "**/review"


class Finished:
    def __init__(self, race_id, log):
        self.id, self.race, self.url = race_id, log.race, f"/r/{race_id}"

    def board(self, seat, **when):
        return rewind(self.race, seat, **when).table.board()


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def duel(server):
    """Bob, in seat 1, leads at first, and his fourth command is an undo. Ann wins."""
    async with Api(server.url) as api:
        ann, bob = [(await api.player(name))["id"] for name in ("Ann", "Bob")]
    seed, line = winnable("munger")
    log = Log(Settings("munger", undo="free"), seed)
    log.start(ann, bob)
    log.play(bob, *line[:3], Undo, *line[2:25], pause=700)
    for hers, his in zip(line[:15], line[25:40], strict=True):
        log.play(ann, hers)
        log.play(bob, his)
    log.play(ann, *line[15:], pause=700)
    log.play(bob, Stop, pause=5000)
    return Finished(await stored(server, log), log)


async def replay(visit, url, *reviews, **options):
    """The page at `url`. Its review is each of `reviews` in turn, so that no solver has to run."""
    page = await visit(**options)
    answers = list(reviews) or [{"json": {"complete": True, "seats": []}}]
    await page.route(
        REVIEW, lambda route: route.fulfill(**answers.pop(0) if answers[1:] else answers[0])
    )
    await page.goto(url)
    await expect(page.locator(".tile [data-card]").first).to_be_attached()
    return page


def review(complete=True, **seat):
    blank = {"seat": 1, "winnable_after": None, "lost_after": None, "line": []}
    return {"json": {"complete": complete, "seats": [blank | seat] if seat else []}}


def current_move(page):
    return page.locator(".move-list [aria-current]")


async def test_the_keyboard_steps_one_racer_and_the_other_keeps_the_same_clock(visit, duel):
    page = await replay(visit, f"{duel.url}#seat=1&move=30")
    await shows(page, 1, duel.board(1, move=30))
    await expect(current_move(page)).to_be_in_viewport()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        await page.keyboard.press(key)
    at_ms = duel.race.seats[1].command(31).at - duel.race.starts_at
    await shows(page, 1, duel.board(1, move=31))
    await shows(page, 0, duel.board(0, at_ms=at_ms))
    await expect(page).to_have_url(re.compile("#seat=1&move=31$"))

    await page.keyboard.press("l")
    await expect(page).to_have_url(re.compile(f"#seat=1&at_ms={at_ms + 10_000}$"))
    await page.reload()
    await shows(page, 0, duel.board(0, at_ms=at_ms + 10_000))

    await page.keyboard.press("Home")
    await expect(tile(page, 0).locator('[data-card="##"] svg')).to_have_count(0)
    await page.get_by_role("switch", name="Face-down cards").check()
    await expect(tile(page, 0).locator('[data-card="##"] svg')).to_have_count(14 + 17)
    await page.keyboard.press("n")
    await page.keyboard.press("End")
    await expect(tile(page, 0)).to_contain_text("Won in")
    await expect(button(page, "Play from here")).to_be_disabled()

    await page.goto(f"{duel.url}#seat=99&move=1e9&at_ms=0")
    await shows(page, 0, duel.board(0, move=0))


async def test_it_plays_pauses_and_seeks_by_scrubber_chart_and_list(visit, duel):
    page = await replay(visit, duel.url, reduced_motion="no-preference")
    scrubber = page.get_by_role("slider", name="Time")
    duration = max(placing.time_ms for placing in duel.race.standings)
    await page.get_by_label("Speed").select_option("16")
    await button(page, "Play").click()
    await expect(current_move(page)).not_to_contain_text("The start")
    await button(page, "Pause").click()
    await shows(page, 1, duel.board(1, at_ms=int(float(await scrubber.input_value()))))

    chart = page.locator(".score-chart")
    await chart.click(position={"x": (await chart.bounding_box())["width"] * 0.9, "y": 3})
    assert abs(float(await scrubber.input_value()) / duration - 0.9) < 0.01
    await scrubber.fill(str(duration - 1000))
    await button(page, "Play").click()
    await expect(scrubber).to_have_value(str(duration))
    await expect(button(page, "Play")).to_be_visible()

    await button(page, "Play parted at move 4").click()
    await shows(page, 0, duel.board(0, move=4))
    await expect(racer_rows(page).first).to_contain_text("Bob")
    await chart.locator("[data-mark=lead]").last.click()
    await expect(racer_rows(page).first).to_contain_text("Ann")
    await button(page, "Previous move").click()
    await expect(racer_rows(page).first).to_contain_text("Bob")

    await racer_rows(page).get_by_role("button", name="Bob").click()
    await page.get_by_role("list", name="Moves").get_by_role("button").nth(5).click()
    await page.keyboard.press("ArrowDown")
    await shows(page, 1, duel.board(1, move=6))
    await expect(current_move(page)).to_be_focused()


async def test_a_visitor_on_a_phone_plays_on_from_a_position(visit, duel):
    page = await replay(visit, f"{duel.url}#seat=1&move=12", **PHONE)
    for part in (tile(page, 0), tile(page, 1), button(page, "Play")):
        await expect(part).to_be_in_viewport(ratio=1)
    await assert_fits_width(page)
    await button(page, "Play from here").tap()
    racer = await Racer(page).dealt()
    await racer.shows(duel.board(1, move=12))


async def test_the_review_marks_the_fatal_move_and_plays_the_win(visit, duel):
    visit.allow("503")
    line = winnable("munger")[1]
    page = await replay(
        visit,
        f"{duel.url}#seat=1",
        {"status": 503, "json": {"error": {"code": "unavailable", "message": "Not now."}}},
        review(complete=False),
        review(outcome="thrown_away", winnable_after=0, lost_after=1, line=line),
        **PHONE,
    )
    await button(page, "Try again").click()
    await expect(page.get_by_text("Move 1 lost the deal.")).to_be_visible()
    await expect(page.locator(".score-chart [data-mark=loss]")).to_have_count(1)
    await button(page, "Show the move").click()
    await expect(current_move(page)).to_have_class("fatal")
    await assert_accessible(page, themes=["light"])

    await button(page, "Play the winning line").click()
    await expect(button(page, "Pause")).to_be_visible()
    await assert_fits_width(page)
    await page.keyboard.press("End")
    await expect(tile(page, 1).locator("[data-pile^=f] [data-card]")).to_have_count(52)
    await button(page, "Back to the race").click()
    await shows(page, 1, duel.board(1, move=0))


async def test_the_review_says_where_the_solver_cannot_tell(visit, duel):
    unknown = review(outcome="unknown", winnable_after=4, lost_after=20)
    page = await replay(visit, f"{duel.url}#seat=1", unknown)
    await expect(page.locator(".review")).to_have_text(
        "The solver cannot tell where this deal was lost. "
        "It could be won after move 4. It was lost by move 20."
    )
    await expect(page.locator("[data-mark=loss]")).to_have_count(0)


async def test_the_real_solvers_line_wins_on_screen(visit, api):
    seed, moves = winnable("munger")
    race = await api.running(["Ann"], seed=seed)
    await race.sockets[0].play([*moves[:-6], "stop"])
    page = await visit(f"/r/{race.id}")
    await button(page, "Play the winning line").click()
    await page.get_by_label("Speed").select_option("16")
    await expect(tile(page, 0).locator("[data-pile^=f] [data-card]")).to_have_count(52)


async def test_an_embargoed_replay_says_when_it_opens(visit, server):
    daily = Log(Settings("munger", seats=1), policy=DAILY, embargo_until=2**42)
    daily.start("ann")
    daily.play("ann", "draw", Stop)
    page = await visit(f"/r/{await stored(server, daily)}#seat=0&move=1", timezone_id="UTC")
    await expect(page.get_by_role("heading", name="The replay is sealed for now")).to_be_visible()
    await expect(page.get_by_text(re.compile(r"It opens here on \w+ 7:45\sAM"))).to_be_visible()
    await expect(page.locator("[data-card]")).to_have_count(0)


async def test_a_seat_that_changed_hands_and_a_run_that_idled_out_are_replayed(visit, api, server):
    ann, eve, bob, cy = [(await api.player(name))["id"] for name in ("Ann", "Eve", "Bob", "Cy")]
    seed, line = winnable("munger")
    log = Log(Settings("munger"), seed, creator=ann)
    log.do(ann, Join(), Resize(3))
    log.do(eve, Join(bot=True), Ready())
    log.do(ann, Remove(1), Ready())
    log.start(bob, cy)
    log.play(bob, *line[:5])
    log.wait(IDLE_MS)
    log.do(ann, Remove(1), Remove(2))
    log.wait(WARNING_MS)
    log.play(ann, *line)
    race = Finished(await stored(server, log), log)

    page = await replay(visit, f"{race.url}#seat=1&at_ms={IDLE_MS}")
    await shows(page, 1, race.board(1))
    await expect(racer_rows(page).locator(".name")).to_have_text(["Bob", "Ann", "Cy"])
    await expect(racer_rows(page).filter(has_text="Stopped")).to_have_count(0)
    await page.keyboard.press("End")
    await expect(racer_rows(page).filter(has_text="Stopped")).to_have_count(2)
    await expect(page.locator(".standings").get_by_text("idle")).to_have_count(2)
