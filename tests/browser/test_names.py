"""Names are shown as typed, stay text, and can be told apart."""

from playwright.async_api import expect

from tests.browser.support import PHONE, assert_fits_width

ALIKE = ["Ann", "ann", "An\u200bn", "\u0410nn", "Ann #2"]
UNUSUAL = ["<b>x</b>", "=1+1", "Zoë", "李雷", "مريم", "שרה", "👩‍🚀", "W" * 32]


async def test_in_the_lobby_and_in_the_result(visit, api):
    names = ALIKE + UNUSUAL
    players = [await api.player(name) for name in names]
    race = await api.create(players[0], seats=len(names))
    for player in players:
        await api.join(race["id"], player)
    page = await visit(race["url"], **PHONE)

    async def check(place):
        await expect(page.locator(f"{place} .name")).to_have_count(len(names))
        assert await page.locator(f"{place} .name bdi").all_text_contents() == names
        tags = page.locator(f"{place} .name .badge")
        assert await tags.all_text_contents() == ["#1", "#2", "#3", "#4", "#5"]
        await assert_fits_width(page)

    await check(".roster")
    for socket in (await api.start(race["id"], players)).sockets:
        await socket.play(["stop"])
    await check(".standings")


async def test_right_to_left_names_keep_their_order_in_a_sentence(visit, api):
    race = await api.running(["مريم", "שרה"], listed=True)
    page = await visit("/")
    first, second = await page.locator(f"a[href='/r/{race.id}'] bdi").all()
    assert await first.text_content() == "مريم"
    assert (await first.bounding_box())["x"] < (await second.bounding_box())["x"]
