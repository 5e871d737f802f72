"""Fills a test's stocks of deals, so that its server need not search for any.

The seeds are plain shuffles. A test that is about a deal's grade must let its server search.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count, islice, product
from typing import get_args

from samedeal.features.deals.stock import Seeds
from samedeal.live.store import open_store
from samedeal.players.grading import Grade
from samedeal.rules import GAMES, legal_moves, play
from samedeal.rules.dealing import deal_seed

_OF_EACH_KIND = 300


def fill_stocks(redis_url):
    async def fill():
        async with open_store(redis_url) as store:
            stocks = Seeds(store.database)
            kinds = product(GAMES, get_args(Grade))
            await asyncio.gather(*(stocks.add(*kind, *_seeds(*kind)) for kind in kinds))

    # The caller may be inside an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, fill()).result()


def scoring_move(table):
    """A move that gives points at once. Each Munger deal in these stocks opens with one."""
    moves = map(str, legal_moves(table))
    return next((move for move in moves if play(table, move).score > table.score), None)


@cache
def _seeds(game, grade):
    seeds = (f"{game}-{grade}-{number}" for number in count())
    if game == "munger":
        seeds = (seed for seed in seeds if scoring_move(deal_seed(GAMES[game], seed)))
    return tuple(islice(seeds, _OF_EACH_KIND))
