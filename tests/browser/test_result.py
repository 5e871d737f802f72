"""A race's page after the end."""

import json
import re

from playwright.async_api import expect

from tests.browser.support import INSECURE_HOST, button, my_table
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
