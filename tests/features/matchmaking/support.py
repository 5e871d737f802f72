import asyncio

from samedeal.features.matchmaking.matchmaker import Matchmaker
from samedeal.infra.keys import new_id


def wait(node, player, wait_s=45, game="munger"):
    never = asyncio.get_running_loop().create_future()
    return asyncio.ensure_future(
        node.services[Matchmaker].wait(game, player, never, lambda: None, wait_s)
    )


async def matched(node, *players):
    await node.stock(new_id(), new_id())
    pairings = await asyncio.gather(*(wait(node, player) for player in players))
    assert len({each.race for each in pairings}) == 1
    return pairings[0].race


async def arrive(queue, player, rating=1500):
    await queue.enter("munger", player, rating)
    found = await queue.pair("munger", player, new_id(), "seed")
    return getattr(found, "players", found)
