"""The table's weight and speed, in Chromium against a real server: python -m tests.bench.table"""

import asyncio
import math
import statistics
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
TIME_TAPS = """() => {
  window.taps = [];
  let start;
  const waste = document.querySelector("[data-pile=w]");
  addEventListener("pointerdown", () => {
    start = performance.now();
    const before = waste.children.length;
    requestAnimationFrame(() => (taps.at(-1).nextFrame = waste.children.length > before));
  }, true);
  addEventListener("pointerdown", () => taps.push({ ms: performance.now() - start }));
}"""


async def weigh(visit, api):
    racer = await sit(visit, await api.running(), **DEVICE)
    await racer.page.wait_for_load_state("networkidle")
    sizes = await racer.page.evaluate(WEIGHT)
    sent, whole = (sum(column) / 1000 for column in zip(*sizes, strict=True))
    print(f"page: {sent:.0f} KB as sent, {whole:.0f} KB unpacked, {len(sizes)} files")
    await racer.page.close()


async def slowed(racer):
    devtools = await racer.page.context.new_cdp_session(racer.page)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return devtools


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
    devtools = await slowed(racer)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    at_rest = await frame_rate(racer.page)

    async def busy_s():
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    def touch(kind, x, y):
        event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
        return asyncio.ensure_future(devtools.send("Input.dispatchTouchEvent", event))

    await touch("touchStart", *await racer.strip(pile, count))
    before = await busy_s()
    counting, touches = asyncio.ensure_future(frame_rate(racer.page)), []
    while not counting.done():
        angle = time.monotonic() * 4
        touches.append(touch("touchMove", 180 + 130 * math.cos(angle), 300 + 170 * math.sin(angle)))
        await asyncio.sleep(1 / TOUCHES_A_SECOND)
    await asyncio.gather(*touches)
    assert await racer.page.locator(".carried > *").count() == count
    rate, busy_ms = counting.result(), (await busy_s() - before) * 1000
    print(
        f"dragging {count} cards: {rate:.1f} frames a second ({at_rest:.1f} at rest); "
        f"{busy_ms / (rate * DRAG_S):.1f} ms of the main thread a frame"
    )
    await racer.page.close()


async def tap(visit, api):
    """With the server's answers held back for good."""
    racer = await sit(visit, await api.running(), wire=Wire(), **DEVICE)
    racer.wire.hold()
    await slowed(racer)
    await racer.page.evaluate(TIME_TAPS)
    for _ in range(12):
        await racer.tap("s")
        await asyncio.sleep(0.15)
    taps = await racer.page.evaluate("taps")
    on_time = sum(each["nextFrame"] for each in taps)
    median = statistics.median(each["ms"] for each in taps)
    print(f"taps: {on_time} of {len(taps)} moved in the next frame; {median:.1f} ms of script each")


async def measure(url):
    async with chromium() as browser, Api(url) as api:
        visit = Visitors(browser, url)
        print(f"Chromium {browser.version}, 360x640 at 2x, CPU slowed {SLOWDOWN} times")
        for part in (weigh, drag, tap):
            await part(visit, api)
        assert not await visit.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(folder) as server:
        asyncio.run(measure(server.url))
