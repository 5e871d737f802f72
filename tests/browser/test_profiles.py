"""A profile that another test has used keeps nothing of it."""

from tests.browser.profiles import Spares
from tests.browser.support import Visitors

TRACES = """() => [localStorage.length, sessionStorage.length, history.length,
  matchMedia("(prefers-color-scheme: dark)").matches]"""
LEAVE_TRACES = """() => addEventListener("pagehide", () => {
  localStorage.left = sessionStorage.left = "behind";
})"""


async def test_it_is_wiped_or_else_not_used_again(browser, server, api):
    spares = Spares()
    first, second, third = (Visitors(browser, server.url, spares) for _ in range(3))
    page = await first("/verify", token=(await api.player())["token"])
    await page.evaluate(LEAVE_TRACES)
    await page.emulate_media(color_scheme="dark")
    await first.close()

    assert await second() is page
    assert await page.evaluate(TRACES) == [0, 0, 1, False]
    assert await page.context.cookies() == []
    await page.add_init_script("window.marked = true")
    await second.close()
    assert page.is_closed()

    other = await third()
    await other.clock.install()
    await third.close()
    assert other.is_closed()
