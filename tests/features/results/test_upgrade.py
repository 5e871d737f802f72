"""Results and tables that an earlier release stored."""

from msgspec import msgpack
from msgspec.structs import astuple

from samedeal.features.ratings.rankings import by_rating
from samedeal.features.results.log import RESULTS
from samedeal.features.results.upgrade import Upgrade
from samedeal.features.results.verifier import result_of
from tests.support.seasons import MATCH, finished, put

OLD = "sd:{league}:t:"


def as_stored_then(race_id, log):
    *fields, runs = astuple(result_of(race_id, log.race))[:9]
    return msgpack.encode([*fields, [astuple(run)[:12] for run in runs]])


async def test_old_tables_are_counted_afresh_as_their_last_rebuild_left_them(node, redis):
    ann, bob, cy, dee = await node.players("Ann Bob Cy Dee")
    true = [finished(ann, bob, **MATCH), finished(cy, dee, **MATCH), finished(ann, creator=dee)]
    races = [await put(node.store, log) for log in true]
    logged = [finished(bob, ann, **MATCH), *true[1:]]
    for serial, (race, log) in enumerate(zip(races, logged, strict=True), 1):
        redis.command("XADD", RESULTS, f"{serial}-0", race, as_stored_then(race, log))
    # A rebuild corrected the first and left out the second. The third was never counted.
    redis.command("HSET", f"{OLD}generations", "live", 3)
    redis.command("HSET", f"{OLD}3:results", 1, as_stored_then(races[0], true[0]))
    redis.command("SET", f"{OLD}3:cursor", 2)

    await node.recorder.prepare()

    assert [row.name for row in await node.leaderboards.top(by_rating("munger"), 9)] == [
        "Ann",
        "Bob",
    ]
    counted = await node.counted.by_serial([1, 2, 3])
    assert (list(counted), counted[3].creator) == ([1, 3], dee)
    await node.services[Upgrade].discard_old_tables()
    assert redis.command("KEYS", f"{OLD}*") == []
