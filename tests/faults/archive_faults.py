"""What goes wrong with the archive. Races must go on through each of these."""

import time
from queue import SimpleQueue
from threading import Event

import httpx

from tests.faults.archives import Bucket
from tests.support.servers import PATIENCE_S, wait_for

_MOVES_MEANWHILE = 20
# A copy is written, then read back, and last of all the archive's label is read.
_STEPS = ("PUT races", "GET races", "GET labels")


def archive_away(world):
    wait_for(lambda: _total(world, "samedeal_archived_logs_total"), "the archive to be in use")
    with world.archive.away():
        _wait_for_a_failed_write(world)


def archive_full(world):
    with world.archive.full():
        _wait_for_a_failed_write(world)


def archive_slow(world):
    """It answers nothing until the racers have made more moves."""
    asked, over = Event(), Event()

    def hold(_node, _step):
        asked.set()
        over.wait(PATIENCE_S)

    with world.archive.intercepting(hold):
        assert asked.wait(PATIENCE_S), "no node used the archive"
        _wait_for_moves(world)
        over.set()


def kill_archiving_node(world):
    """Its request is carried out all the same, after it has died."""
    steps = _STEPS[: world.random.randint(1, len(_STEPS))]
    taken, caught, killed = [0] * len(world.servers), SimpleQueue(), Event()

    def catch(node, step):
        if taken[node] < len(steps) and step == steps[taken[node]]:
            taken[node] += 1
        if taken[node] == len(steps):
            caught.put(world.servers[node])
            killed.wait(PATIENCE_S)

    with world.archive.intercepting(catch):
        server = caught.get(timeout=PATIENCE_S)
        server.kill()
        killed.set()
    server.start()


def possible_with(archive):
    in_a_bucket = [archive_full, archive_slow, kill_archiving_node]
    return [archive_away, *(in_a_bucket if isinstance(archive, Bucket) else [])] if archive else []


def _wait_for_a_failed_write(world):
    failures = 'samedeal_archive_errors_total{of="write"}'
    before = _total(world, failures)
    wait_for(lambda: _total(world, failures) > before, "a write to the archive to fail")
    _wait_for_moves(world)
    assert all(_get(server, "/readyz").is_success for server in world.servers)


def _wait_for_moves(world):
    wanted = world.crowd.tally["moves"] + _MOVES_MEANWHILE
    wait_for(lambda: world.crowd.tally["moves"] >= wanted, "moves while the archive fails")


def _total(world, metric):
    time.sleep(0.1)
    lines = (line for each in world.servers for line in _get(each, "/metrics").text.splitlines())
    return sum(float(line.split()[-1]) for line in lines if line.startswith(f"{metric} "))


def _get(server, path):
    return httpx.get(server.url + path, trust_env=False, verify=False, timeout=PATIENCE_S)
