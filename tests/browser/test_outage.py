"""A racer's page while the server's Redis is away."""

import asyncio

from playwright.async_api import expect

from tests.browser.tables import sit
from tests.faults.processes import Node
from tests.faults.topologies import Single
from tests.support.clients import Api


async def test_a_racer_sees_reconnecting_and_then_carries_on(visit, tmp_path):
    with Single(tmp_path) as redis, Node(tmp_path / "server", redis.url) as server:
        async with Api(server.url) as api:
            race = await api.running()
            racer = await sit(visit, race, base_url=server.url)
            banner = racer.page.locator("#link")

            redis.members[0].kill()
            await racer.click("s")
            await expect(banner).to_contain_text("Reconnecting")
            await racer.drag("t1-t3")
            await asyncio.to_thread(redis.members[0].start)

            await expect(banner).to_be_empty()
            assert (await race.sockets[0].until("moved", n=2))["move"] == "t1-t3"
            await racer.shows({"w": ["KH"]}, t3="3H")
            await racer.page.close()
