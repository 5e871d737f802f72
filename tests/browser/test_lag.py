"""Lag and outages on the pages."""

import re

from playwright.async_api import expect

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race.commands import Interrupt
from tests.browser.support import PHONE, assert_accessible, button
from tests.records.logs import Log, stored
from tests.support.clients import Api
from tests.support.slow_line import slow_line


async def test_a_result_and_its_replay_say_what_lag_and_an_outage_cost(visit, api, server):
    ann, bob = [(await api.player(name))["id"] for name in ("Ann", "Bob")]
    log = Log(Settings("munger"))
    log.start(ann, bob)
    log.play(ann, *["draw"] * 10, pause=1000, round_trip_ms=210)
    log.wait(8000)
    log.do(None, Interrupt(((log.now - 8000, log.now),)))
    log.play(ann, Stop)
    log.play(bob, Stop)

    page = await visit(f"/r/{await stored(server, log)}", **PHONE)

    rows = page.get_by_role("table", name="Standings").locator("tbody tr")
    await expect(rows.first).to_contain_text("0:16 stopped, after 2.1 s for lag")
    await expect(rows.last).not_to_contain_text("lag")
    notice = "A server outage of 8 s ran into this race, and the clock ran on."
    await expect(page.get_by_text(notice)).to_be_visible()
    await expect(button(page, "Server outage: 8 s from 0:07")).to_be_visible()


async def test_a_lobby_shows_each_seats_connection(visit, api, server):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race = await api.create(ann)
    await api.join(race["id"], bob)
    page = await visit(race["url"])
    bars = page.locator(".roster").get_by_role("img")
    await expect(bars).to_have_accessible_name("No connection")

    async with slow_line(server.port, 300) as url, Api(url) as far:
        await far.socket(race["id"], bob)
        await expect(bars).to_have_accessible_name(re.compile(r"^Poor connection: about \d+ ms$"))
        await assert_accessible(page)

    await expect(bars).to_have_accessible_name("No connection")
