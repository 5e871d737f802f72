"""Everything can be seen: on small screens, in large races, and in a browser that darkens pages."""

import pytest
from playwright.async_api import expect

from tests.browser.contests import contest, racer_rows
from tests.browser.support import DESKTOP, PHONE, assert_fits_width, button, my_table
from tests.records.logs import eventful, stored

NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 340}}

LONG_NAMES = [f"Magnificent Kingfisher {letter}" for letter in "ABCDEFGHIJKL"]

_CUT_SHORT = """(all) => all.filter((each) =>
  each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1).length"""
_IN_A_SCROLL_BOX = """(selector) => {
  for (let box = document.querySelector(selector); box !== document.body; box = box.parentElement) {
    const clips = getComputedStyle(box).overflowY !== "visible";
    if (clips && box.scrollHeight > box.clientHeight + 1) return true;
  }
  return false;
}"""
_SHOW_BANNER = """() => {
  const text = "The site answers, but something between you and it does not pass WebSockets. ";
  const banner = document.createElement("p");
  banner.textContent = text.repeat(2);
  document.querySelector("#link").append(banner);
}"""
_CONTRAST = """async (bytes) => {
  const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const { data } = canvas.getImageData(4, 4, picture.width - 8, picture.height - 8);
  const greens = data.filter((_, index) => index % 4 === 1);
  return Math.max(...greens) - Math.min(...greens);
}"""


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_a_black_suit_shows_in_a_browser_that_darkens_pages(visit, api, theme):
    race = await api.running(["Ann"])
    page = await visit(token=race.players[0]["token"], color_scheme=theme, **PHONE)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    await page.goto(f"/r/{race.id}")
    picture = await my_table(page).locator('[data-card="2S"]').screenshot()
    assert await page.evaluate(_CONTRAST, list(picture)) > 150


async def test_the_header_fits_the_narrowest_phone(visit, api):
    for token in (None, (await api.player("Ann"))["token"]):
        page = await visit("/", token=token, **NARROW)
        await assert_fits_width(page)
        for name in ("Samedeal", "Verify"):
            link = page.locator(".masthead").get_by_role("link", name=name)
            await expect(link).to_be_in_viewport(ratio=1)


async def test_the_proofs_two_links_lie_apart_on_the_narrowest_phone(visit, server):
    page = await visit(f"/r/{await stored(server, eventful())}", **NARROW)
    await expect(page.locator(".breakdown")).to_be_visible()
    links = [page.get_by_text(text) for text in ("Check it yourself", "Download the record")]
    assert not overlap(*[await link.bounding_box() for link in links])


async def test_a_phone_on_its_side_has_the_replays_buttons_in_view(visit, server):
    race_id = await stored(server, contest("munger", ["ann", "bob"]))
    page = await visit(f"/r/{race_id}", **SIDEWAYS)
    await button(page, "Replay").click()
    for name in ("Play", "To the end", "Play from here", "Try this deal"):
        await expect(button(page, name)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("device", [NARROW, SIDEWAYS], ids=["upright", "sideways"])
async def test_a_long_banner_covers_no_clock_control_or_card(visit, api, device):
    race = await api.running()
    for token, parts in (
        (race.players[0]["token"], ".play-scoreboard, .play-controls, .play-table"),
        (None, ".masthead, .spectate"),
    ):
        page = await visit(f"/r/{race.id}", token=token, **device)
        await expect(page.locator(".playing-card").first).to_be_visible()
        await page.evaluate(_SHOW_BANNER)
        banner = page.locator("#link p")
        await expect(banner).to_be_in_viewport(ratio=0.99)
        for part in await page.locator(parts).all():
            assert not overlap(await banner.bounding_box(), await part.bounding_box())


async def test_a_lobby_shows_its_sixth_racer_and_keeps_ready_in_view(visit, api):
    players = [await api.player(name) for name in LONG_NAMES]
    race = await api.create(players[0], seats=14)
    for player in players[:6]:
        await api.join(race["id"], player)
    page = await visit(race["url"], token=players[0]["token"], **PHONE)
    seats = page.get_by_role("list", name="Racers").get_by_role("listitem")
    await expect(seats.nth(5)).to_be_in_viewport(ratio=0.99)

    for player in players[6:]:
        await api.join(race["id"], player)
    await expect(seats).to_have_count(13)
    assert not await page.evaluate(_IN_A_SCROLL_BOX, ".roster li:last-child")
    await expect(button(page, "Ready")).to_be_in_viewport(ratio=1)


async def test_twelve_racers_have_their_whole_names_live_and_in_the_result(visit, api):
    race = await api.running(LONG_NAMES, watch="sealed")
    pages = [await visit(f"/r/{race.id}", **device) for device in (DESKTOP, NARROW)]
    for page in pages:
        await expect(racer_rows(page)).to_have_count(12)
        assert await racer_rows(page).locator("bdi").evaluate_all(_CUT_SHORT) == 0

    for socket in race.sockets:
        await socket.play(["stop"])
    for page in pages:
        names = page.get_by_role("table", name="Standings").locator("bdi")
        await expect(names).to_have_count(12)
        assert await names.evaluate_all(_CUT_SHORT) == 0
        assert not await page.evaluate(_IN_A_SCROLL_BOX, ".standings tr:last-child bdi")
        await assert_fits_width(page)
