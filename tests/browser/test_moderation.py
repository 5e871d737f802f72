import re

from playwright.async_api import expect

from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.features.chat.support import say
from tests.features.moderation.support import Moderator

NAME = "<img src=x onerror=alert(1)>"


async def test_a_report_leads_to_a_rename_and_a_ban_that_an_open_page_shows(visit, api, server):
    async with open_installation(private_url(server.data_dir)) as store:
        mod = await Moderator.appointed(api, store, "Mona")
    race = await api.running([NAME, "Ann"])
    await say(race.sockets[0], "<b>You stink</b>")
    watcher = await visit(f"/r/{race.id}", token=(await api.player("Cy"))["token"])
    await expect(watcher.get_by_role("link", name="Moderation")).to_have_count(0)

    await watcher.get_by_role("button", name=re.compile("^Options for this message")).click()
    await button(watcher, "Report").click()
    await watcher.get_by_label("A note").fill("<i>Again</i>")
    await button(watcher, "Send report").click()
    await expect(watcher.get_by_role("alert")).to_contain_text("The moderators have your report")

    page = await visit("/moderation", token=mod.player["token"], **PHONE)
    report = page.locator("li.panel", has_text="<b>You stink</b>")
    await expect(report).to_contain_text("<i>Again</i>")
    await assert_fits_width(page)
    await assert_accessible(page, themes=("light",))
    await report.get_by_role("button", name="Rename").tap()
    await page.get_by_label("New name").fill("Quibbler")
    await button(page, "Rename").tap()
    await expect(watcher.locator("#screen")).to_contain_text("Quibbler")
    await expect(watcher.locator("body")).not_to_contain_text(NAME)

    for socket in race.sockets:
        await socket.command("stop")
    await expect(watcher.get_by_role("table", name="Standings")).to_contain_text("Quibbler")
    await expect(button(watcher, "Try this deal")).to_be_visible()
    await report.get_by_role("button", name="Ban").tap()
    await button(page, "Ban").tap()
    await expect(report).to_have_count(0)
    await expect(watcher.get_by_role("table", name="Standings")).to_contain_text("Banned player")
    await expect(button(watcher, "Try this deal")).to_be_visible()
    await expect(watcher.locator("body")).not_to_contain_text("Quibbler")
