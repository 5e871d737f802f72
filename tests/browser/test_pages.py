"""Every page can be used by everybody, in light and dark, and fits a phone."""

from playwright.async_api import expect

from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button

# Each path, and something that shows once its page is whole.
PAGES = {
    "/": ".races",
    "/rules/munger": ".examples .playing-card",
    "/r/{waiting}": ".invitation",
    "/r/{racing}": "[data-screen=spectate] .playing-card",
    "/r/{finished}": "[data-screen=result] .playing-card",
    "/r/{racing}/overlay": "bdi",
    "/verify": "h1",
    "/daily": "h1",
    "/leaderboards": "h1",
    "/p/{player}": "h1",
    "/r/missing": "h1",
}


async def test_every_page_with_the_widest_of_names(visit, api):
    names = ["W" * 32, "مريم"]
    finished = await api.running(names, game="martha", listed=True)
    for socket in finished.sockets:
        await socket.play(["stop"])
    player = finished.players[0]
    waiting = (await api.create(player, listed=True))["id"]
    await api.join(waiting, player)
    racing = await api.running(names, listed=True)
    ids = {"waiting": waiting, "racing": racing.id, "finished": finished.id, "player": player["id"]}

    visit.allow("404.*/r/missing")
    page = await visit(token=player["token"], **PHONE)
    for path, whole in PAGES.items():
        await page.goto(path.format(**ids))
        await expect(page.locator(whole).first).to_be_visible()
        await assert_accessible(page)
        await assert_fits_width(page)


async def test_the_widest_deals_and_the_longest_form_fit_a_phone(visit):
    page = await visit(**PHONE)
    for game in ("bakers-dozen", "minerva"):
        await page.goto(f"/rules/{game}")
        frame, picture = page.locator(".pictured-deal"), page.locator(".pictured-deal > div")
        assert (await picture.bounding_box())["width"] < (await frame.bounding_box())["width"]
    await button(page, "Custom race: Minerva").tap()
    await page.get_by_text("More settings").tap()
    await expect(button(page, "Create race")).to_be_in_viewport(ratio=1)
    await assert_accessible(page)


async def test_chromium_reads_the_manifest_and_its_icons(visit):
    page = await visit("/verify")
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
