"""Short runs of the harness. A stopped node is in test_operations.py, a frozen one in long runs."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import samedeal
from tests.faults import faults
from tests.faults.harness import FORMATS, World
from tests.faults.processes import Node
from tests.faults.topologies import Cluster, SentinelSet, Single


async def endure(folder, redis, *kinds, nodes="ab", time_limit_s=60, formats=FORMATS, **options):
    flags = ("--redis-replicas", redis.replicas)
    with ExitStack() as stack:
        servers = [
            stack.enter_context(Node(folder / name, redis.url, *flags, **options)) for name in nodes
        ]
        world = World(redis, servers, "short", formats, time_limit_s=time_limit_s, longest_run=40)
        return await world.endure(kinds, moves_between=40, at_once=3)


async def test_a_single_redis_keeps_the_promise(tmp_path):
    with Single(tmp_path) as redis:
        report = await endure(
            tmp_path,
            redis,
            *(faults.double_clients, faults.kill_node, faults.kill_redis, faults.cut_pubsub),
            *(faults.stall_redis, faults.flush_scripts, faults.fill_memory, faults.drop_clients),
        )

    assert report.breaches == []
    seen = ("unavailable", "duplicate", "reconnections")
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
        report = await endure(tmp_path, redis, faults.move_slots, faults.fail_over)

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
            nodes="a",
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
