from samedeal.features.archive.moves import Mover, Outcome
from samedeal.infra.keys import RaceKeys
from tests.support.seasons import finished, open_node


async def test_a_log_leaves_redis_and_reads_the_same(redis, tmp_path):
    async with open_node(redis.url, archive=str(tmp_path / "archive")) as node:
        log = finished(*await node.players("Ann Bob"))
        [race_id] = await node.play(log)
        keys, mover = RaceKeys(race_id), Mover(node.store)
        assert await mover.move(keys) is Outcome.MOVED
        assert not await node.store.database.call("EXISTS", keys.log, keys.head)
        assert await node.store.logs.read(race_id) == log.events
        assert (await node.hub.view(race_id, None)).status == "finished"
        assert await mover.bring_back(keys)
        assert await node.store.logs.read(race_id) == log.events
