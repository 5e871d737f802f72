"""Short runs of the harness. A stopped node is in test_operations.py, a frozen one in long runs."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import samedeal
from tests.faults import archive_faults, faults
from tests.faults.archives import Bucket, Folder
from tests.faults.harness import FORMATS, World, start_nodes
from tests.faults.topologies import Cluster, SentinelSet, Single
from tests.support.garage import GARAGE


async def endure(folder, redis, *kinds, archive=None, time_limit_s=60, formats=FORMATS, **options):
    with ExitStack() as stack:
        archive = archive and stack.enter_context(archive(folder))
        servers = start_nodes(stack, folder, redis, redis.replicas, archive, **options)
        pace = {"time_limit_s": time_limit_s, "longest_run": 40}
        world = World(redis, servers, "short", formats, archive, **pace)
        return await world.endure(kinds, moves_between=20 if archive else 40, at_once=3)


async def test_a_single_redis_keeps_the_promise(tmp_path):
    """Without Garage, a folder stands in for the bucket, and has fewer faults."""
    with_archive = [archive_faults.archive_slow, archive_faults.kill_archiving_node]
    with Single(tmp_path) as redis:
        report = await endure(
            tmp_path,
            redis,
            *(faults.double_clients, faults.kill_redis, faults.cut_pubsub),
            *([*with_archive, archive_faults.archive_full] if GARAGE else [faults.kill_node]),
            archive_faults.archive_away,
            *(faults.stall_redis, faults.flush_scripts, faults.fill_memory, faults.drop_clients),
            archive=Bucket if GARAGE else Folder,
        )

    assert report.breaches == []
    seen = ("unavailable", "duplicate", "reconnections", "archived logs", "visits to old races")
    assert min(report.tally[each] for each in (*seen, "lines", "rematches", "tables")) > 0


async def test_sentinel_keeps_the_promise_with_tls_and_a_password(tmp_path):
    with SentinelSet(tmp_path, secure=True) as redis:
        report = await endure(
            tmp_path, redis, faults.fail_over, faults.cut_connections, faults.switch_over
        )

    assert report.breaches == []
    assert report.tally["unavailable"] > 0


async def test_a_cluster_keeps_the_promise_with_tls_and_a_password(tmp_path):
    with Cluster(tmp_path, secure=True, replicas=1) as redis:
        report = await endure(tmp_path, redis, faults.move_slots, faults.fail_over, archive=Folder)

    assert report.breaches == []
    assert report.tally["unavailable"] > 0


async def test_a_planted_bug_is_caught(tmp_path):
    """In a copy of the source, an append that Redis refused is taken for one that it stored."""
    copy = tmp_path / "source" / "samedeal"
    shutil.copytree(Path(samedeal.__file__).parent, copy)
    (copy / "web" / "static").mkdir(exist_ok=True)
    with (copy / "live" / "logs.py").open("a") as logs:
        logs.write(_CARELESS_APPEND)

    with Single(tmp_path) as redis:
        report = await endure(
            tmp_path,
            redis,
            faults.fill_memory,
            count=1,
            time_limit_s=3,
            formats=(),
            env={"PYTHONPATH": copy.parent},
        )

    assert "exactly once" in {check for check, _ in report.breaches}


_CARELESS_APPEND = """
from samedeal.race.events import Moved
from samedeal.infra.redis.database import Unavailable

careful_append = Logs.append

async def careless_append(self, keys, head, events, *rest, **options):
    try:
        return await careful_append(self, keys, head, events, *rest, **options)
    except Unavailable:
        if not isinstance(events[-1], Moved):
            raise
        return head.after(map(CODEC.encode, events))

Logs.append = careless_append
"""
