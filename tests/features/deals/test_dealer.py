import asyncio
import re
from contextlib import closing

import pytest

from samedeal.features.deals.dealer import Dealer
from samedeal.features.deals.stock import Seeds
from samedeal.infra.jobs import JobQueue
from samedeal.infra.workers import Workers
from samedeal.players.grading import has_grade
from samedeal.rules import GAMES, deal, shuffle
from samedeal.web.config import Config
from tests.support.clients import eventually


@pytest.fixture
def jobs():
    with closing(Workers()) as started:
        yield JobQueue(started)


async def test_a_pool_is_filled_once_it_is_drawn_from_and_each_seed_is_used_once(store, jobs):
    dealer = Dealer(Seeds(store.database), jobs, Config(redis_url="", deal_pool=2))
    for game in ("martha", "munger"):
        for seed in ("one", "two"):
            await Seeds(store.database).add(game, "fair", seed)
    refilling = asyncio.create_task(dealer.run())

    async def filled():
        return await Seeds(store.database).count("klondike", "fair") == 2

    first = await dealer.seed("klondike", "fair")
    await eventually(filled)
    refilling.cancel()
    seeds = {first, await dealer.seed("klondike", "fair"), await dealer.seed("klondike", "fair")}

    assert len(seeds) == 3
    assert (
        await Seeds(store.database).count("klondike", "fair")
        == await Seeds(store.database).count("athena", "fair")
        == 0
    )
    for seed in seeds:
        assert re.fullmatch("[0-9a-f]{64}", seed)
        assert has_grade(deal(GAMES["klondike"], shuffle(seed)), "fair")
