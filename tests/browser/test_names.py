"""Names are shown as typed, stay text, and can be told apart."""

from playwright.async_api import expect

from tests.browser.support import PHONE, assert_fits_width

ALIKE = ["Ann", "ann", "An\u200bn", "\u0410nn", "Ann #2"]
RIGHT_TO_LEFT = ["مريم", "שרה"]
UNUSUAL = ["<b>x</b>", "=1+1", "Zoë", "李雷", "👩‍🚀", "W" * 32]


async def test_in_the_lobby_the_result_and_the_list_of_races(visit, api):
    names = RIGHT_TO_LEFT + ALIKE + UNUSUAL
    players = [await api.player(name) for name in names]
    race = await api.create(players[0], game="martha", seats=len(names), listed=True)
    for player in players:
        await api.join(race["id"], player)
    page = await visit(race["url"], **PHONE)

    async def check(place):
        await expect(page.locator(f"{place} .name")).to_have_count(len(names))
        assert await page.locator(f"{place} .name bdi").all_text_contents() == names
        tags = page.locator(f"{place} .name .badge")
        assert await tags.all_text_contents() == ["#3", "#4", "#5", "#6", "#7"]
        await assert_fits_width(page)

    await check(".roster")
    for socket in (await api.start(race["id"], players)).sockets:
        await socket.play(["stop"])
    await check(".standings")

    await page.goto("/")
    first, second = (await page.locator(f"a[href='{race['url']}'] bdi").all())[:2]
    assert [await first.text_content(), await second.text_content()] == RIGHT_TO_LEFT
    assert (await first.bounding_box())["x"] < (await second.bounding_box())["x"]
