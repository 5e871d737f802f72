"""What a replay costs to open and to seek, in Chromium: python -m tests.bench.replay

Times are the CPU time of the page's main thread: script, style, layout and paint. A seek lasts
until the frame that shows its boards. A crowd's standings follow in a later frame.
"""

import asyncio
import statistics
from random import Random
from tempfile import TemporaryDirectory

from samedeal.protocol.limits import COMMANDS_A_SEAT
from tests.browser.contests import contest
from tests.browser.support import Visitors, chromium
from tests.records.logs import crowd, stored
from tests.support.servers import Server

SEEKS = 20
OPEN = "() => document.querySelector('.tile [data-card]') !== null"
FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
SETTLE = f"new Promise((done) => setTimeout(done, 220)).then(() => {FRAME})"
SEEK = f"""async (share) => {{
  const scrubber = document.querySelector(".scrubber");
  scrubber.value = share * scrubber.max;
  scrubber.dispatchEvent(new Event("input"));
  await {FRAME};
}}"""


def races():
    for racers in (2, 64):
        yield contest("munger", [f"racer{seat}" for seat in range(racers)])
    yield crowd(64, COMMANDS_A_SEAT - 1)


async def measure(visit, race_id):
    """Milliseconds to open, for each leap, short drag and later frame; and the heap in MB."""
    page = await visit()
    await page.route("**/review", lambda route: route.fulfill(json={"complete": True, "seats": []}))
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    async def metric(name):
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        return next(each["value"] for each in metrics if each["name"] == name)

    async def cost(script, argument=None):
        before = await metric("TaskDuration")
        await page.evaluate(script, argument)
        return 1000 * (await metric("TaskDuration") - before)

    async def seeks(shares):
        return zip(
            *[(await cost(SEEK, share), await cost(SETTLE)) for share in shares], strict=True
        )

    await page.goto(f"/r/{race_id}#move=0")
    await page.wait_for_function(OPEN, polling=500, timeout=0)
    opening = 1000 * await metric("TaskDuration")
    random = Random(1)
    leaps, standings = await seeks(random.random() for _ in range(SEEKS))
    drags, _ = await seeks(0.2 + step / 200 for step in range(SEEKS))
    await devtools.send("HeapProfiler.collectGarbage")
    heap, boards = await metric("JSHeapUsedSize") / 1e6, await page.locator(".tile").count()
    await page.close()
    return boards, opening, (leaps, drags, standings), heap


async def main(server):
    print("racers commands boards  open ms   leap ms   drag ms  later ms  heap MB  (median/worst)")
    async with chromium() as browser:
        visit = Visitors(browser, server.url)
        for log in races():
            race_id, seats = await stored(server, log), log.race.seats.values()
            boards, opening, costs, heap = await measure(visit, race_id)
            size = f"{len(seats):6} {sum(seat.commands for seat in seats):8,} {boards:6}"
            spreads = "".join(f"{statistics.median(each):6.0f}/{max(each):<3.0f}" for each in costs)
            print(f"{size} {opening:8.0f}{spreads} {heap:8.0f}")
        assert not await visit.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(folder) as running:
        asyncio.run(main(running))
