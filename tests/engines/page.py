"""A page in Firefox or WebKit, used only through real pointer and key events."""

import asyncio

from selenium.webdriver import ActionChains

from samedeal.rules.moves import parse_move
from tests.browser.tables import Racer
from tests.support.clients import eventually

_COLLECT_ERRORS = """() => {
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
}"""
_TEXT = "(selector) => document.querySelector(selector)?.innerText ?? ''"
# The middle of the button, unless it is hidden or something covers it.
_BUTTON = """(name) => {
  for (const button of document.querySelectorAll("button:enabled")) {
    if ((button.getAttribute("aria-label") ?? button.textContent.trim()) !== name) continue;
    button.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { left, top, width, height } = button.getBoundingClientRect();
    const middle = [left + width / 2, top + height / 2];
    if (button.contains(document.elementFromPoint(...middle))) return middle;
  }
}"""


class Page:
    """`evaluate` and `wait_for_function` are as in Playwright, so tests/browser's helpers fit.

    Selenium blocks, so its calls run in a thread while the test's own sockets stay served.
    """

    def __init__(self, driver):
        self.driver = driver

    async def goto(self, url):
        await self.assert_no_errors()
        await asyncio.to_thread(self.driver.get, url)
        await self.evaluate(_COLLECT_ERRORS)

    async def player(self):
        """The visitor, as the test's own clients take a player."""
        cookies = await asyncio.to_thread(self.driver.get_cookies)
        return {"token": next(each["value"] for each in cookies if each["httpOnly"])}

    async def assert_no_errors(self):
        """Nothing was thrown, or blocked by the CSP, since this page loaded."""
        assert not await self.evaluate("() => window.errors")

    async def evaluate(self, function, arg=None):
        script = f"return ({function})(arguments[0])"
        return await asyncio.to_thread(self.driver.execute_script, script, arg)

    async def wait_for_function(self, function, arg=None, **_):
        try:
            return await eventually(lambda: self.evaluate(function, arg))
        except TimeoutError:
            shown = await self.text("body")
            raise AssertionError(f"Timed out on {arg}. The page says:\n{shown}") from None

    async def text(self, selector):
        return await self.evaluate(_TEXT, selector)

    async def says(self, selector, text):
        says = f"([selector, text]) => ({_TEXT})(selector).includes(text)"
        await self.wait_for_function(says, [selector, text])

    async def shows(self, board):
        """Wait until the player's own table has this board."""
        await Racer(self).shows(board)

    async def press(self, key):
        await asyncio.to_thread(ActionChains(self.driver).send_keys(key).perform)

    async def click_button(self, name):
        await self.drag_through(await self.wait_for_function(_BUTTON, name))

    async def play(self, text):
        """Click the stock for a draw, and drag any other move."""
        strip, move = Racer(self).strip, parse_move(text)
        if text == "draw":
            await self.drag_through(await strip("s"))
        else:
            await self.drag_through(
                await strip(move.source, move.count or 1), await strip(move.target)
            )

    async def drag_through(self, start, *points):
        """Press the mouse at `start`, and release it after the last point."""
        actions = ActionChains(self.driver, duration=0).w3c_actions
        mouse = actions.pointer_action.move_to_location(*start).pointer_down()
        for point in points:
            mouse.move_to_location(*point)
        mouse.pointer_up()
        await asyncio.to_thread(actions.perform)
