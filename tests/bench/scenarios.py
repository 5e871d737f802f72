"""What `make bench` measures. Each scenario yields rows of a figure, its value and its unit."""

import time
from contextlib import ExitStack
from statistics import median

from tests.bench.chat import chat
from tests.bench.crowds import crowds
from tests.bench.idle import idle
from tests.bench.readers import readers
from tests.bench.rig import first_moves, load, long_game, measure, peer, samedeal, won_games

RACES = 200
ROUNDS = 5


def _in_turns(job, warm_up):
    """Each server's results. They take turns, so that a slow spell falls on all alike."""
    with ExitStack() as stack:
        targets = {
            "Samedeal": stack.enter_context(samedeal()),
            "boardgame.io": stack.enter_context(peer("boardgame")),
            "Colyseus": stack.enter_context(peer("colyseus")),
        }
        for target in targets.values():
            measure(target, **warm_up)
        results = {name: [] for name in targets}
        for _ in range(ROUNDS):
            for name, target in targets.items():
                results[name].append(measure(target, **job))
    return results


def throughput():
    """Whole games, each racer moving as soon as its last move is acknowledged."""
    job = {"games": won_games(), "races": RACES, "eager": True}
    costs = {
        name: [result["cpu_us"] for result in results]
        for name, results in _in_turns(job, warm_up=job).items()
    }
    for name, each in costs.items():
        yield f"{name}: moves per CPU second", 1e6 / median(each), ""
    for name in ("boardgame.io", "Colyseus"):
        ratios = [its / ours for its, ours in zip(costs[name], costs["Samedeal"], strict=True)]
        for which, pick in (("median", median), ("worst", min), ("best", max)):
            yield f"Samedeal over {name}, {which} round", pick(ratios), "times"


def latency():
    """From sending a move to its rival's hearing of it, at 1,000 moves a second."""
    job = {"games": first_moves(50), "races": RACES, "moves_a_second": 1000}
    rounds = _in_turns(job, warm_up={"games": first_moves(20), "races": RACES, "eager": True})
    p99, cpu = {}, {}
    for name, results in rounds.items():
        p99s = [result["to_rival"]["p99"] for result in results]
        p99[name], cpu[name] = median(p99s), median(result["cpu_us"] for result in results)
        middle = median(result["to_rival"]["p50"] for result in results)
        yield f"{name}: move to rival, median", middle, "ms"
        yield f"{name}: move to rival, p99", p99[name], "ms"
        yield f"{name}: the same, worst round", max(p99s), "ms"
        yield f"{name}: CPU a move at this pace", cpu[name], "µs"
    yield "Samedeal's p99 over Colyseus's", p99["Samedeal"] / p99["Colyseus"], "times"
    yield "Samedeal's CPU over boardgame.io's", cpu["Samedeal"] / cpu["boardgame.io"], "times"


def spectators():
    """Two racers, each making five moves a second, and a crowd that gets every move."""
    alone = None
    for crowd in (0, 1000, 5000):
        with samedeal() as target, ExitStack() as stack:
            job = {"games": long_game(300), "races": 1, "moves_a_second": 10}
            racers = stack.enter_context(load(target, **job))
            gallery = stack.enter_context(
                load(target, watch=racers.ready["race"], spectators=crowd)
            )
            target.settle()
            result = racers.run()
            target.settle()
            assert not crowd or gallery.run()["fewest_moves_seen"] == result["moves"]
        worst = result["to_rival"]["p99"]
        alone = alone or worst
        yield f"{crowd:,} spectators: move to rival, p99", worst, "ms"
        if crowd:
            yield f"{crowd:,} spectators: over none", worst / alone, "times"


def crowded_race():
    """64 racers of one race on two nodes, each making three moves a second."""
    with samedeal(nodes=2) as target:
        result = measure(target, games=first_moves(60), races=1, seats=64, moves_a_second=192)
    yield "moves acknowledged", result["moves"], ""
    yield "moves refused", result["refusals"], ""
    yield "acknowledgement, p99", result["to_mover"]["p99"], "ms"
    yield "acknowledgement, slowest", result["to_mover"]["max"], "ms"


def sockets():
    """10,000 racers in 5,000 running races, which the figure includes."""
    with samedeal() as target:
        measure(target, games=first_moves(1), races=10)
        before = target.resident_bytes()
        with load(target, games=first_moves(1), races=5000) as generator:
            generator.run()
            yield "memory a socket", (target.resident_bytes() - before) / 10_000 / 1000, "KB"


def storage():
    """Finished races of two. The log includes the deal, the lobby and the standings."""
    for name, node_bytes in (("private Redis", 1024), ("Redis at its defaults", 4096)):
        with samedeal(stream_node_bytes=node_bytes) as target:
            measure(target, games=won_games(), races=64)
            old_keys, before = _log_keys(target.redis), _used(target.redis)
            moves = measure(target, games=won_games(), races=200)["moves"]
            new_keys = _log_keys(target.redis) - old_keys
            logs = sum(target.redis.command("MEMORY USAGE", key, "SAMPLES", 0) for key in new_keys)
            yield f"{name}: a move, its log", logs / moves, "bytes"
            yield f"{name}: a move, everything", (_used(target.redis) - before) / moves, "bytes"


def many_races():
    """The same 2,000 moves a second, spread over ten times the races."""
    costs = []
    for races in (RACES, 10 * RACES):
        with samedeal() as target:
            job = {"games": first_moves(12_000 // races), "races": races, "moves_a_second": 2000}
            costs.append(measure(target, **job)["cpu_us"])
        yield f"{races:,} races: CPU a move", costs[-1], "µs"
    yield "ten times the races", costs[1] / costs[0], "times"


def churn():
    """Races that are created, played for ten moves a seat, stopped and left, 32 at a time."""
    games = [{**game, "moves": [*game["moves"], "stop"]} for game in first_moves(10)]
    with samedeal() as target:
        levels = [target.resident_bytes()]
        for races in (1000, 10_000, 10_000):
            measure(target, games=games, races=races, come_and_go=True)
            time.sleep(10)  # An idle race stays in memory for a few seconds.
            levels.append(target.resident_bytes())
    for when, level in zip(
        ("at the start", "after 1,000", "after 11,000", "after 21,000"), levels, strict=True
    ):
        yield f"process memory {when}", level / 1e6, "MB"


def _log_keys(redis):
    return {key for kind in ("race", "head") for key in redis.command("KEYS", f"sd:{{*}}:{kind}:*")}


def _used(redis):
    memory = redis.command("INFO", "memory")
    return memory["used_memory"] - memory["mem_aof_buffer"] - memory["mem_clients_normal"]


SCENARIOS = (
    throughput,
    latency,
    spectators,
    crowded_race,
    sockets,
    storage,
    many_races,
    churn,
    idle,
    crowds,
    readers,
    chat,
)
