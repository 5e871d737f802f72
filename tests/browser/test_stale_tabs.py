"""A tab that was opened before another tab made the browser a different player."""

import pytest
from playwright.async_api import expect

from tests.browser.support import button
from tests.browser.tables import Wire, sit

OTHER_PLAYER = "Another tab has made this browser a different player."


@pytest.fixture(autouse=True)
def _refusals_are_expected(visit):
    visit.allow("409")


async def become(page, api, player):
    tab = await page.context.new_page()
    await tab.goto((await api.post("/links", player)).json()["url"])
    await button(tab, "Yes, this is me").click()
    await tab.wait_for_url(f"**/p/{player['id']}")
    await tab.close()


async def test_a_profile_neither_renames_nor_erases_the_other_player(visit, api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    page = await visit(f"/p/{ann['id']}", token=ann["token"])
    await become(page, api, bob)

    await button(page, "Change name").click()
    await page.get_by_label("Your name").fill("Eve")
    await button(page, "Save").click()
    await expect(page.get_by_role("alert")).to_contain_text(OTHER_PLAYER)
    await button(page, "Cancel").click()
    await button(page, "Erase me").click()
    await button(page, "Erase for good").click()
    await expect(page.get_by_role("alert")).to_contain_text(OTHER_PLAYER)
    names = [(await api.get("/me", player)).json()["name"] for player in (ann, bob)]
    assert names == ["Ann", "Bob"]


async def test_a_visitors_tab_does_not_replace_the_player(visit, api):
    bob = await api.player("Bob")
    page = await visit("/")
    await become(page, api, bob)
    await button(page, "Race a friend: Munger").click()
    await expect(page.locator(".roster .name")).to_have_text("Bob")


async def test_a_table_does_not_reconnect_to_the_other_players_seat(visit, api):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire())
    await become(racer.page, api, race.players[1])
    await racer.wire.drop()
    await expect(racer.page.locator("#link")).to_contain_text(OTHER_PLAYER)
    await racer.click("s")
    await racer.shows({"w": ["##"]})
    assert [seat["moves"] for seat in (await api.race(race.id))["seats"]] == [0, 0]
