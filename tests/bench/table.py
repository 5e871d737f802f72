"""The table's weight and speed, in Chromium against a real server: python -m tests.bench.table"""

import asyncio
import math
import time
from tempfile import TemporaryDirectory

from samedeal.rules import GAMES, Table
from samedeal.rules.legality import movable
from tests.browser.support import PHONE, Visitors, chromium
from tests.browser.tables import Wire, sit
from tests.support.clients import Api
from tests.support.deals import winnable
from tests.support.servers import Server

SLOWDOWN = 4
DRAG_S = 5
TAPS = 12
TOUCHES_A_SECOND = 120
DEVICE = PHONE | {"device_scale_factor": 2, "reduced_motion": "no-preference"}

WEIGHT = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .map(({ encodedBodySize, decodedBodySize }) => [encodedBodySize, decodedBodySize])"""
COUNT_FRAMES = """(ms) => new Promise((done) => {
  const times = [];
  const frame = (at) => {
    times.push(at);
    at - times[0] < ms ? requestAnimationFrame(frame) : done(times);
  };
  requestAnimationFrame(frame);
})"""
WATCH_TAPS = """() => {
  window.moved = [];
  const waste = document.querySelector("[data-pile=w]");
  addEventListener("pointerdown", () => {
    const before = waste.children.length;
    requestAnimationFrame(() => moved.push(waste.children.length > before));
  }, true);
}"""


async def weigh(visit, api):
    racer = await sit(visit, await api.running(), **DEVICE)
    await racer.page.wait_for_load_state("networkidle")
    sizes = await racer.page.evaluate(WEIGHT)
    sent, whole = (sum(column) / 1000 for column in zip(*sizes, strict=True))
    print(f"page: {sent:.0f} KB as sent, {whole:.0f} KB unpacked, {len(sizes)} files")
    await racer.page.close()


class Processor:
    """The page's main thread. Its CPU time means the same on a busy machine as on an idle one."""

    async def attach(self, page):
        self.devtools = await page.context.new_cdp_session(page)
        await self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        return self

    async def slow_down(self):
        await self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})

    async def busy_ms(self):
        metrics = (await self.devtools.send("Performance.getMetrics"))["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration") * 1000


async def frame_rate(page):
    times = await page.evaluate(COUNT_FRAMES, DRAG_S * 1000)
    return (len(times) - 1) * 1000 / (times[-1] - times[0])


async def drag(visit, api):
    """Carry the longest run of a game in progress round and round the table."""
    seed, moves = winnable("martha")
    race = await api.running(game="martha", seed=seed)
    await race.sockets[0].play(moves[:25])
    racer = await sit(visit, race, **DEVICE)
    table = Table.from_board(GAMES["martha"], await racer.board())
    count, pile = max((movable(table, pile), pile) for pile in table.game.tableau)
    processor = await Processor().attach(racer.page)

    def touch(kind, x, y):
        event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
        return asyncio.ensure_future(processor.devtools.send("Input.dispatchTouchEvent", event))

    async def circle():
        counting, touches = asyncio.ensure_future(frame_rate(racer.page)), []
        while not counting.done():
            turn = time.monotonic() * 4
            x, y = 180 + 130 * math.cos(turn), 300 + 170 * math.sin(turn)
            touches.append(touch("touchMove", x, y))
            await asyncio.sleep(1 / TOUCHES_A_SECOND)
        await asyncio.gather(*touches)
        assert await racer.page.locator(".carried > *").count() == count
        return counting.result()

    await touch("touchStart", *await racer.strip(pile, count))
    await circle()
    before = await processor.busy_ms()
    frames = await circle() * DRAG_S
    cost = (await processor.busy_ms() - before) / frames
    print(f"dragging {count} cards at full speed: {cost:.1f} ms of CPU a frame")
    await processor.slow_down()
    moving, resting = await circle(), await frame_rate(racer.page)
    print(f"slowed {SLOWDOWN} times: {moving:.1f} frames a second, and {resting:.1f} at rest")
    await racer.page.close()


async def tap(visit, api):
    """With the server's answers held back for good."""
    racer = await sit(visit, await api.running(), wire=Wire(), **DEVICE)
    racer.wire.hold()
    await (await Processor().attach(racer.page)).slow_down()
    await racer.page.evaluate(WATCH_TAPS)
    # After a second without an answer the table would refuse to draw, which is not measured here.
    async with racer.at_once():
        for _ in range(TAPS):
            await racer.tap("s")
    await racer.page.wait_for_function(f"() => moved.length === {TAPS}")
    on_time = sum(await racer.page.evaluate("moved"))
    print(f"slowed, with no answer: {on_time} of {TAPS} taps move a card in the next frame")


async def measure(url):
    async with chromium() as browser, Api(url) as api:
        visit = Visitors(browser, url)
        print(f"Chromium {browser.version}, 360x640 at 2x")
        for part in (weigh, drag, tap):
            await part(visit, api)
        assert not await visit.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(folder) as server:
        asyncio.run(measure(server.url))
