"""What goes wrong. Each fault blocks until it has been undone, so it runs in a thread."""

import signal
import time

from redis.crc import key_slot

from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.connection import TIMEOUT_S
from tests.faults.topologies import Cluster, is_primary
from tests.support.servers import wait_for

_PAST_THE_TIMEOUT_S = TIMEOUT_S + 0.5
_A_MOMENT_S = 0.4


def kill_node(world):
    server = world.random.choice(world.servers)
    server.kill()
    server.start()


def stop_node(world):
    server = world.random.choice(world.servers)
    assert server.stop() == 0
    server.start()


def stall_node(world):
    """It wakes with appends that were decided on logs which have since moved on."""
    process = world.random.choice(world.servers).process
    process.send_signal(signal.SIGSTOP)
    try:
        time.sleep(_PAST_THE_TIMEOUT_S)
    finally:
        process.send_signal(signal.SIGCONT)


def kill_redis(world):
    primary = world.any_primary()
    primary.kill()
    primary.start()


def stall_redis(world):
    """Appends that were given up for lost are carried out when it wakes."""
    primary = world.any_primary()
    primary.stall()
    time.sleep(_PAST_THE_TIMEOUT_S)
    primary.stall(False)


def cut_pubsub(world):
    _cut(world, "pubsub")


def cut_connections(world):
    _cut(world, "normal")


def flush_scripts(world):
    for primary in world.redis.primaries():
        primary.command("SCRIPT", "FLUSH")


def fill_memory(world):
    primary = world.any_primary()

    def refusals():
        return primary.info("INFO", "errorstats").get("errorstat_OOM")

    before, used = refusals(), int(primary.info("INFO", "memory")["used_memory"])
    primary.command("CONFIG", "SET", "maxmemory", used // 4)
    wait_for(lambda: refusals() != before or not is_primary(primary), "a write to be refused")
    time.sleep(_A_MOMENT_S)
    primary.command("CONFIG", "SET", "maxmemory", 0)


def fail_over(world):
    """The replicas are cut off first, so the primary dies with writes that only it has."""
    primary = world.any_primary()
    replicas = world.redis.replicas_of(primary)
    for replica in replicas:
        replica.stall()
    primary.command("CLIENT", "KILL", "TYPE", "replica")
    time.sleep(_A_MOMENT_S)
    primary.kill()
    for replica in replicas:
        replica.stall(False)
    wait_for(lambda: any(map(is_primary, replicas)), "a replica to be promoted")
    primary.start()


def switch_over(world):
    """The old primary stays up, and for a while does not know that it has been replaced."""
    primary = world.any_primary()
    world.redis.switch_over(primary)
    wait_for(lambda: not is_primary(primary), "the primary to step down")


def move_slots(world):
    cluster = world.redis
    for race in world.crowd.races[-2:]:
        slot = key_slot(RaceKeys(race.id).log.encode())
        others = [each for each in cluster.primaries() if each is not cluster.owner(slot)]
        cluster.move_slot(slot, world.random.choice(others), lambda: time.sleep(_A_MOMENT_S))


def drop_clients(world):
    world.in_loop(world.crowd.drop, world.random)


def double_clients(world):
    world.in_loop(world.crowd.double, world.random)


def possible_on(redis):
    faults = [kill_node, stop_node, stall_node, kill_redis, stall_redis, cut_pubsub]
    faults += [cut_connections, flush_scripts, fill_memory, drop_clients, double_clients]
    faults += [fail_over, switch_over] if redis.replicas else []
    return faults + ([move_slots] if isinstance(redis, Cluster) else [])


def _cut(world, kind):
    for primary in world.redis.primaries():
        primary.command("CLIENT", "KILL", "TYPE", kind)
