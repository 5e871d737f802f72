import asyncio

from samedeal.infra.keys import PARTITIONS, news_channel
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.live.store import open_store
from tests.support.clients import eventually


async def test_a_primary_that_is_down_does_not_silence_the_others(cluster):
    down, *others = cluster.members
    for member in others:
        member.command("CONFIG", "SET", "cluster-require-full-coverage", "no")
    heard, gaps = set(), []

    async with open_store(cluster.url) as store:
        topology = store.database.topology
        channels = [news_channel(partition, store.node) for partition in PARTITIONS]
        alive = {each for each in channels if topology.primary(each)[1] != down.port}
        down.kill()
        subscriber = Subscriber(
            topology, dict.fromkeys(channels, heard.add), lambda: gaps.append(1)
        )
        listening = asyncio.create_task(subscriber.run())

        async def all_are_heard():
            for channel in alive - heard:
                await store.database.call("SPUBLISH", channel, channel)
            return heard == alive

        await eventually(all_are_heard)
        listening.cancel()
        await asyncio.wait([listening])

    assert len(gaps) == len(others)
