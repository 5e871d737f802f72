from contextlib import AsyncExitStack

import pytest

from samedeal_client import Client
from tests.support.deals import winnable


class Clients:
    """Clients and seats that last until the end of a test."""

    def __init__(self, url, stack):
        self._url = url
        self.enter = stack.enter_async_context

    async def new(self, name="Ann", url=None, **options):
        return await self.enter(Client(url or self._url, name, **options))

    async def solo(self, client=None, game="munger", **settings):
        """A racer that has started on a deal that it can win, and the moves that do."""
        client = client or await self.new()
        seed, moves = winnable(game)
        race = await client.create(game, seed=seed, seats=1, countdown_s=0, **settings)
        racer = await self.enter(client.join(race.id))
        await racer.ready()
        await racer.started()
        return racer, moves


@pytest.fixture
async def clients(server):
    async with AsyncExitStack() as stack:
        yield Clients(server.url, stack)
