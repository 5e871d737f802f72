"""A race's page after the end."""

import json
import re

from playwright.async_api import expect

from samedeal.protocol.settings import Settings
from samedeal.race.policies import DAILY
from tests.browser.support import INSECURE_HOST, PHONE, assert_accessible, button, my_table
from tests.browser.tables import Racer
from tests.records.logs import Log, stored
from tests.support.deals import winnable


def rows(page):
    return page.get_by_role("table", name="Standings").locator("tbody tr")


def headline(page):
    return page.get_by_role("heading", level=1)


async def test_a_win_is_declared_checked_and_carried_into_the_rematch(visit, api):
    seed, moves = winnable("munger")
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race = await api.create(ann, seed=seed)
    loser = await visit(race["url"], token=bob["token"])
    await expect(button(loser, "Join")).to_be_visible()
    running = await api.start(race["id"], [ann, bob])
    await running.sockets[1].play(["stop"])
    await running.sockets[0].play(moves)
    winner = await visit(race["url"], token=ann["token"])

    await expect(headline(winner)).to_have_text(re.compile(r"^You won in \d:\d\d\.\d$"))
    await expect(headline(loser)).to_have_text(re.compile("^.Ann. won in"))
    await expect(loser.get_by_text("You came 2nd. The lead was 52 cards.")).to_be_visible()
    await expect(button(loser, "Play on")).to_be_hidden()
    await expect(rows(loser)).to_contain_text(["52 home", "stopped"])
    await expect(loser.get_by_text("promised to this browser before the start")).to_be_visible()
    await expect(winner.get_by_text("matches the race's commitment")).to_be_visible()

    async with winner.expect_download() as downloading:
        await winner.get_by_role("link", name="Download the record").click()
    record = (await (await downloading.value).path()).read_bytes()
    assert (await api.post("/verify", content=record)).json()["valid"]

    await button(winner, "Rematch").click()
    await expect(button(winner, "Ready")).to_be_visible()
    await winner.close()
    await expect(loser.get_by_text("There is a rematch.")).to_be_visible()
    await button(loser, "Rematch").click()
    await expect(loser.locator(".roster .gold")).to_have_text(["1 win", "0 wins"])
    second = await api.start(loser.url.rpartition("/")[2], [ann, bob])
    for socket in second.sockets:
        await socket.play(["stop"])
    await expect(headline(loser)).to_have_text("A dead heat")
    await expect(rows(loser).locator("td:last-child")).to_have_text(["1", "0"])


async def test_a_phone_that_is_cut_off_plays_on_and_still_finds_the_rematch(visit, api):
    seed, moves = winnable("munger")
    race = await api.running(seed=seed, after_win_s=0)
    ann, bob = race.players
    await race.sockets[1].play(moves[:9])
    page = await visit(f"/r/{race.id}", token=bob["token"], **PHONE)
    racer = await Racer(page).dealt()
    left = await racer.board()
    await race.sockets[0].play(moves)
    await expect(button(page, "Play on")).to_be_in_viewport(ratio=1)
    await assert_accessible(page)
    await button(page, "Play on").tap()
    await racer.dealt()
    await racer.shows(left)
    practice = page.url
    await page.go_back()
    await button(page, "Play on").tap()
    await expect(page).to_have_url(practice)

    await button(page, "Menu").tap()
    await expect(page.get_by_role("link", name="Back to the result")).to_be_visible()
    rematch = (await api.post(f"/races/{race.id}/rematch", ann)).json()
    await expect(button(page, "Rematch")).to_be_visible()
    await expect(page.locator(".play-notice")).to_contain_text("There is a rematch.")
    await (await api.socket(practice.rpartition("/")[2], bob)).play(moves[9:])
    await expect(headline(page)).to_contain_text("You finished this practice")
    await page.get_by_role("link", name="Back to the result").tap()
    await page.get_by_role("link", name="See how you played on").tap()
    await expect(headline(page)).to_contain_text("You finished this practice")
    await button(page, "Rematch").tap()
    await expect(page).to_have_url(rematch["url"])


async def test_a_sealed_daily_run_tells_its_racer_alone_when_it_can_be_played_on(
    visit, api, server
):
    ann = await api.player()
    log = Log(Settings("munger", seats=1), policy=DAILY, embargo_until=4_102_444_800_000)
    log.start(ann["id"])
    log.wait(600_000)
    visit.allow("404")
    url = f"/r/{await stored(server, log)}"
    page = await visit(url, token=ann["token"], timezone_id="UTC")
    await expect(page.get_by_text(re.compile(r"play on from Friday.12:10.AM"))).to_be_visible()
    await expect(button(page, "Play on")).to_be_hidden()
    await page.context.clear_cookies()
    await page.reload()
    await expect(headline(page)).to_have_text("Time ran out")
    await expect(page.locator(".play-on")).to_have_count(0)


async def test_a_swapped_deal_is_caught(visit, api):
    race = await api.running(["Ann"], game="martha")
    await race.sockets[0].play(["stop"])

    def swap_two_cards(socket):
        def relay(text):
            message = json.loads(text)
            if message["type"] == "snapshot":
                deck = message["race"]["reveal"]["deck"]
                deck[0], deck[1] = deck[1], deck[0]
            socket.send(json.dumps(message))

        socket.connect_to_server().on_message(relay)

    page = await visit()
    await page.route_web_socket(re.compile(r"/ws\?"), swap_two_cards)
    await page.goto(f"/r/{race.id}")
    await expect(page.get_by_text("Deal does not match")).to_be_visible()


async def test_on_plain_http_the_check_steps_aside_and_practice_goes_on(visit, api, server):
    race = await api.running(["Ann"], game="martha-classic")
    await race.sockets[0].play(["stop"])
    plain = f"http://{INSECURE_HOST}:{server.port}"
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"], base_url=plain)
    await expect(headline(page)).to_have_text("You stopped")
    await expect(page.get_by_text("Deal not checked")).to_be_visible()
    await button(page, "New deal").click()
    await expect(my_table(page)).to_be_visible()
    assert race.id not in page.url
