"""Every page can be used by everybody, in light and dark, and fits a phone."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from samedeal.rules.games import GAMES
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.support.clients import Api

# A path, and something that shows once the page is whole.
PAGES = [
    ("/", ".races"),
    ("/rules/munger", ".examples .playing-card"),
    ("/r/{waiting}", ".invitation"),
    ("/r/{racing}", "[data-screen=spectate] .playing-card"),
    ("/r/{finished}", "[data-screen=result] .playing-card"),
    ("/r/{racing}/overlay", "bdi"),
    ("/verify", "h1"),
    ("/daily", "h1"),
    ("/leaderboards", "h1"),
    ("/p/{id}", "h1"),
    ("/r/missing", "h1"),
]


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def world(server):
    """A player with the widest of names, and a listed race in each state."""
    names = ["W" * 32, "مريم"]
    async with Api(server.url) as api:
        finished = await api.running(names, listed=True)
        for socket in finished.sockets:
            await socket.play(["t1-t3", "stop"])
        player = finished.players[0]
        waiting = await api.create(player, listed=True)
        await api.join(waiting["id"], player)
        racing = await api.running(names, listed=True)
    return {**player, "waiting": waiting["id"], "racing": racing.id, "finished": finished.id}


@pytest.mark.parametrize(("path", "whole"), PAGES, ids=[path for path, _ in PAGES])
async def test_a_page(visit, world, path, whole):
    visit.allow("404.*/r/missing")
    page = await visit(path.format(**world), token=world["token"], **PHONE)
    await expect(page.locator(whole).first).to_be_visible()
    await assert_accessible(page)
    await assert_fits_width(page)


async def test_the_form_for_a_custom_race(visit):
    page = await visit("/rules/martha", **PHONE)
    await button(page, "Custom race: Martha").tap()
    await page.get_by_text("More settings").tap()
    await expect(button(page, "Create race")).to_be_in_viewport(ratio=1)
    await assert_accessible(page)


async def test_the_picture_of_every_deal_fits_a_phone(visit):
    page = await visit(**PHONE)
    for game in GAMES.values():
        await page.goto(f"/rules/{game.id}")
        frame, picture = page.locator(".pictured-deal"), page.locator(".pictured-deal > div")
        await expect(picture.locator(".pictured-piles .playing-card")).to_have_count(
            sum(map(len, game.rules.tableau))
        )
        assert (await picture.bounding_box())["width"] < (await frame.bounding_box())["width"]
        await assert_fits_width(page)


async def test_chromium_reads_the_manifest_and_its_icons(visit):
    page = await visit("/")
    devtools = await page.context.new_cdp_session(page)
    read = await devtools.send("Page.getAppManifest")
    assert read["errors"] == []
    assert read["manifest"]["display"] == "kStandalone"
    sizes = await page.evaluate(
        """(icons) => Promise.all(icons.map(async ({ url }) => {
          const image = Object.assign(new Image(), { src: url });
          await image.decode();
          return image.width;
        }))""",
        read["manifest"]["icons"],
    )
    assert {192, 512} <= set(sizes)
