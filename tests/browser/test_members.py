"""Getting into a site for members, and getting back in."""

import pytest
from playwright.async_api import expect

from samedeal.cli.invite import invite
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.support.clients import Api
from tests.support.commands import succeed
from tests.support.servers import Server

CLOSED = "This site is for its members"


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), "--members-only") as running:
        yield running


async def test_a_stranger_is_invited_lands_on_the_race_and_streams_it(visit, club):
    visit.allow("401")
    link = succeed(invite, "--uses", 2, "--public-url", club.url, *club.storage).strip()
    async with Api(club.url) as api:
        ann = await api.player("Ann", invitation=link)
        race = await api.create(ann)
        await api.join(race["id"], ann)
    page = await visit(race["url"], base_url=club.url, **PHONE)
    await expect(page.get_by_role("heading", level=1)).to_have_text(CLOSED)
    await assert_accessible(page, themes=("light",))
    await assert_fits_width(page)

    await page.goto(link)
    await page.get_by_label("Your name").fill("Bob")
    await button(page, "Join").click()
    await page.wait_for_url(f"**{race['url']}")
    await button(page, "Stream overlay").click()
    stream = await visit(await page.get_by_role("dialog").get_by_label("Address").input_value())
    await expect(stream.get_by_role("main")).to_contain_text("Ann")


async def test_a_code_is_got_before_the_last_device_goes_and_brings_the_player_back(visit, api):
    ann = await api.player("Ann")
    page = await visit("/", token=ann["token"], **PHONE)
    await page.get_by_role("link", name="Get a recovery code").click()
    await button(page, "Sign out").click()
    await button(page, "Get a code first").click()
    code = await page.get_by_role("textbox").input_value()
    await button(page, "I have kept it").click()
    await expect(button(page, "Replace my code")).to_be_visible()
    await assert_accessible(page, themes=("light",))

    await button(page, "Sign out").click()
    await button(page.get_by_role("dialog"), "Sign out").click()
    await page.wait_for_url("**/sign-in")
    assert (await api.get("/me", ann)).status_code == 401
    await page.get_by_label("Your recovery code").fill(code.lower())
    await button(page, "Sign in").click()
    await page.wait_for_url(f"**/p/{ann['id']}")
