"""The harness's checks of the archive can fail."""

from samedeal.features.archive.moves import Mover
from samedeal.infra.archive.copies import pack
from samedeal.infra.keys import RaceKeys
from tests.faults.archives import Folder
from tests.faults.stored import StoredLogs
from tests.support.seasons import finished, open_node


async def test_a_short_copy_and_a_lost_one_are_caught(redis, tmp_path):
    archive, log = Folder(tmp_path), finished("ann", "bob")
    async with open_node(redis.url, archive=str(archive.url)) as node:
        [race_id] = await node.play(log)
        entries, stored = (
            await node.store.logs.read_entries(race_id),
            StoredLogs(node.store.database, archive),
        )
        assert await stored.still_in_redis([race_id]) == [race_id]
        await Mover(node.store).move(RaceKeys(race_id))
        assert (await stored.read_all("race"), stored.breaches) == ({race_id: log.events}, [])

        [copy] = archive.url.glob("races/*/*")
        copy.write_bytes(pack(race_id, entries[:-1]))
        await stored.read_all("race")
        copy.unlink()
        await stored.read_all("race")

    assert [check for check, _ in stored.breaches] == ["heads", "archive"]
