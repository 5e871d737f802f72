import asyncio

from samedeal.features.accounts.links import DeviceLinks
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.feed.cursors import START
from samedeal.features.feed.reader import FeedReader
from samedeal.features.matchmaking.matchmaker import Matchmaker
from samedeal.features.ratings.rankings import by_rating
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.protocol.api import Player
from tests.support.seasons import derived, open_node, season
from tests.support.servers import RedisServer, free_port, wait_for


async def test_every_script_of_the_league_runs_on_a_cluster(tmp_path):
    """One node is enough: it refuses a script whose keys are in different slots."""
    with RedisServer(
        tmp_path, "--cluster-enabled", "yes", "--cluster-port", free_port()
    ) as cluster:
        cluster.command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        wait_for(lambda: b"cluster_state:ok" in cluster.command("CLUSTER", "INFO"), "the cluster")
        async with open_node(cluster.url) as node:
            accounts = node.store.players
            ann, bob, cy = players = await node.players("Ann Bob Cy")
            await node.play(*season(players, 6))
            before = await derived(node.store)
            await rebuild_results(node.store, EXTENSIONS)
            assert await derived(node.store) == before
            assert (await node.profiles.history(Player(ann, "", False), bob, None, 20)).races

            await node.stock("one", "two", "three")
            never = asyncio.get_running_loop().create_future()
            waits = (node.services[Matchmaker].wait("munger", each, never, list) for each in "xy")
            first, second = await asyncio.gather(*waits)
            assert first.race == second.race
            await node.services[Matchmaker].leave("y")
            assert (
                await node.services[Matchmaker].wait("munger", "x", never, list, wait_s=0) is None
            )
            assert await node.services[DailyDeals].run("munger", Player(cy, "Cy", False))

            assert (await node.services[FeedReader].read(START, ann, 10, wait_s=0)).results

            links = node.services[DeviceLinks]
            assert (await links.redeem((await links.make(ann, "")).code, "")).id == ann
            await accounts.rename(ann, "Zoë")
            await accounts.erase(bob)
            rows = await node.leaderboards.top(by_rating("munger"), 10)
            assert {row.name for row in rows} == {"Zoë", "Cy"}
