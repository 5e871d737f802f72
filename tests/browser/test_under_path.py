"""A race in the browser, on a site that nginx serves under a path."""

import re

from playwright.async_api import expect

from tests.browser.support import button
from tests.browser.tables import Racer
from tests.deploy.nginx import run_nginx
from tests.faults.processes import lasting_port
from tests.support.servers import Server


async def assert_links_stay(page):
    links = await page.evaluate("[...document.links].map((link) => link.pathname)")
    assert [each for each in links if not each.startswith("/cards/")] == []


async def test_two_friends_race_and_nothing_leaves_the_path(visit, tmp_path):
    """nginx answers 404 outside the path, and the browser's console would show that."""
    port, name = lasting_port(), "The Thursday Patience Circle of the North"
    site = f"https://127.0.0.1:{port}/cards"
    with (
        Server(tmp_path, "--public-url", site, "--site-name", name) as server,
        run_nginx(tmp_path, port, server.stocked(), "/cards"),
    ):
        host = await visit(site, ignore_https_errors=True)
        await expect(host.get_by_role("heading", level=1)).to_have_text(name)
        await button(host, "Race a friend: Munger").click()
        await expect(host).to_have_url(re.compile(f"^{site}/r/"))
        await expect(host).to_have_title(re.compile(f" · {name}$"))
        link = await host.locator("input[readonly]").first.input_value()
        assert link == host.url

        guest = await visit(link, ignore_https_errors=True)
        await button(guest, "Join").click()
        racers = [Racer(host), Racer(guest)]
        for racer in racers:
            await assert_links_stay(racer.page)
            await racer.button("Ready").click()
        for racer in racers:
            await (await racer.dealt()).drag("draw")
        for racer in racers:
            await racer.button("Stop").click()
            await racer.page.get_by_role("dialog").get_by_role("button", name="Stop").click()
        await expect(guest.locator("[data-screen=result]")).to_be_visible()
        await assert_links_stay(guest)

        await button(guest, "Rematch").click()
        await expect(guest).to_have_url(re.compile(f"^(?!{link}){site}/r/"))
        for page in (host, guest):
            await page.close()
