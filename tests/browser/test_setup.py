"""A page that cannot work with its proxy or its browser says why."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.proxy import proxy
from tests.browser.support import INSECURE_HOST, button
from tests.browser.tables import Wire, sit
from tests.support.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """No other test's faults are in its log."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running.stocked()


def times_logged(server, code):
    return sum("setup_fault" in line and code in line for line in server.output.splitlines())


async def test_a_proxy_that_does_not_pass_websockets(visit, api, server, tmp_path):
    visit.allow("WebSocket connection|426")
    race = await api.create(await api.player())
    with proxy(tmp_path, server, delete=["Upgrade", "Connection"]) as address:
        page = await visit(race["url"], base_url=address)
        await expect(page.locator("#link")).to_contain_text("WebSockets do not get through")
        await page.goto(f"{race['url']}/overlay")
        await expect(page.get_by_text("WebSockets do not get through")).to_be_visible()
        await page.close()
    assert times_logged(server, "no_websockets") == 1


async def test_a_proxy_that_leaves_the_port_out_of_the_host(visit, api, server, tmp_path):
    visit.allow("403")
    race = await api.running()
    with proxy(tmp_path, server, set={"Host": [INSECURE_HOST]}) as address:
        cause = f"this page is at {address}, but a proxy calls it {INSECURE_HOST}."
        racer = await visit(f"/r/{race.id}", token=race.players[0]["token"], base_url=address)
        await expect(racer.locator("#link")).to_contain_text(cause)
        await racer.close()

        visitor = await visit("/", base_url=address)
        await button(visitor, "Race a friend: Munger").click()
        await expect(visitor.get_by_role("alert")).to_contain_text(cause)
    assert times_logged(server, "wrong_host") == 1


async def test_a_cookie_that_does_not_come_back(visit, server, tmp_path):
    visit.allow("401")
    with proxy(tmp_path, server, delete=["Cookie"]) as address:
        page = await visit("/", base_url=address)
        await button(page, "Race a friend: Munger").click()
        await expect(page.get_by_role("alert")).to_contain_text("Allow cookies for this site")
    assert times_logged(server, "no_cookie") == 1


async def test_an_outage_blames_no_proxy_and_wastes_no_handshake(visit, api):
    """Firefox would delay the next handshake for each one that failed."""
    visit.allow("net::ERR")
    racer = await sit(visit, await api.running(), wire=Wire())
    await racer.wire.cut()
    for _ in range(4):
        await racer.page.wait_for_event("requestfailed")
    await expect(racer.page.locator("#link")).to_contain_text("Reconnecting")
    assert racer.wire.sockets == 1

    await racer.wire.mend()
    await expect(racer.page.locator("#link")).to_be_empty()
    assert racer.wire.sockets == 2


@pytest.mark.parametrize("path", ["/", "/r/{}", "/r/{}/overlay"])
async def test_an_old_browser_is_told(visit, api, path):
    visit.allow("findLast")
    race = await api.create(await api.player())
    page = await visit(path.format(race["id"]))
    await expect(
        page.get_by_text(re.compile("too old|did not load")).filter(visible=True)
    ).to_have_count(0)

    await page.add_init_script("delete Array.prototype.findLast")
    await page.reload()
    await expect(page.get_by_role("alert")).to_contain_text("This browser is too old")


@pytest.mark.parametrize(
    ("blocked", "what"), [("**/lib/api.js", "scripts"), ("**/static/**", "styles")]
)
async def test_files_that_do_not_load_are_named(visit, blocked, what):
    visit.allow("net::ERR")
    page = await visit()
    await page.route(blocked, lambda route: route.abort())
    await page.goto("/")
    await expect(page.get_by_text(f"This page's {what} did not load")).to_be_in_viewport()


async def test_a_browser_without_javascript_is_told(visit):
    page = await visit("/", java_script_enabled=False)
    assert "need JavaScript" in await page.locator("body").inner_text()
