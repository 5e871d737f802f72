"""The wait for a deal that the server has to search for."""

import re

import pytest
from playwright.async_api import expect

from samedeal.hosting.private_redis import private_url
from tests.browser.support import PHONE, assert_accessible, button, my_table
from tests.support import unlucky
from tests.support.seasons import open_node
from tests.support.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("unlucky"), command=unlucky.COMMAND) as running:
        yield running


async def test_each_wait_is_shown_can_be_cancelled_and_ends_in_its_race(server, visit, api):
    race = await api.running(["Ann"])
    await race.sockets[0].play(["stop"])
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"], **PHONE)
    dialog = page.get_by_role("dialog", name="Finding a deal")

    async def cancel(name):
        await button(page, name).click()
        async with page.expect_event("requestfailed"):
            await button(dialog, "Cancel").click()
        await expect(dialog).to_be_hidden()
        await expect(page.locator("[aria-busy], .toast")).to_have_count(0)

    await cancel("New deal")
    await page.goto("/")
    await cancel("Daily deal: Munger")

    await button(page, "Practice: Munger").click()
    await expect(dialog.get_by_role("timer")).to_have_text(re.compile("0:(?!00)"))
    await assert_accessible(page, themes=["light"])
    async with open_node(private_url(server.data_dir)) as backstage:
        await backstage.seeds.add("munger", "fair", "found at last")
    await expect(my_table(page)).to_be_visible()
