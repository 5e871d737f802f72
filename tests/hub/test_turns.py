import asyncio
from collections import Counter
from functools import partial

from samedeal.hub.turns import Pacer


async def test_a_crowd_passes_in_order_and_a_few_in_each_iteration_of_the_loop():
    pacer, passed, iteration = Pacer(), {}, 0

    def visit(number):
        passed[number] = iteration

    for number in range(200):
        pacer.call_soon(partial(visit, number))
    while len(passed) < 200:
        iteration += 1
        await asyncio.sleep(0)

    assert list(passed) == list(range(200))
    assert max(Counter(passed.values()).values()) <= 4
