"""A long run of the harness: `python -m tests.faults --help`."""

import argparse
import asyncio
import signal
import sys
import tempfile
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from time import monotonic

from tests.faults.archive_faults import possible_with
from tests.faults.archives import ARCHIVES
from tests.faults.faults import possible_on
from tests.faults.harness import World, start_nodes
from tests.faults.topologies import TOPOLOGIES
from tests.support.garage import GARAGE, MISSING


def main():
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--topology", choices=TOPOLOGIES, default="cluster", help="of Redis")
    parser.add_argument("--replicas", type=int, help="of each primary; 1, or 0 for a single Redis")
    parser.add_argument("--redis-replicas", type=int, help="passed to the servers; all of them")
    parser.add_argument("--secure", action="store_true", help="TLS and a password")
    parser.add_argument("--archive", choices=[*ARCHIVES, "none"], default="bucket", help="its kind")
    parser.add_argument("--seed", default="1", help="fixes the deals, moves and faults")
    parser.add_argument("--moves", type=int, default=100_000, help="at least")
    parser.add_argument("--faults", type=int, default=100, help="each kind in turn, shuffled")
    parser.add_argument("--only", nargs="+", metavar="FAULT", help="these kinds of fault")
    options = parser.parse_args()
    if options.archive == "bucket" and not GARAGE:
        parser.error(f"{MISSING} Or give --archive folder.")
    replicas = int(options.topology != "single") if options.replicas is None else options.replicas
    awaited = replicas if options.redis_replicas is None else options.redis_replicas

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="samedeal-faults-")))
        redis = stack.enter_context(TOPOLOGIES[options.topology](folder, options.secure, replicas))
        kind = ARCHIVES.get(options.archive)
        archive = kind and stack.enter_context(kind(folder))
        servers = start_nodes(stack, folder, redis, awaited, archive)
        started_at = monotonic()
        report = asyncio.run(_run(redis, servers, archive, options))
        _print(report, monotonic() - started_at)
    sys.exit(bool(report.breaches))


async def _run(redis, servers, archive, options):
    world = World(redis, servers, options.seed, archive=archive)
    possible = possible_on(redis) + possible_with(archive)
    kinds = [each for each in possible if each.__name__ in (options.only or [each.__name__])]
    if not kinds:
        sys.exit(f"Choose from {', '.join(each.__name__ for each in possible)}.")
    faults = [kinds[turn % len(kinds)] for turn in range(options.faults)]
    world.random.shuffle(faults)
    return await world.endure(
        faults,
        moves_between=ceil(options.moves / (options.faults + 1)),
        at_once=12,
        on_fault=lambda name: print(f"{world.crowd.tally['moves']:>9,} moves: {name}", flush=True),
    )


def _print(report, seconds):
    print(f"\n{report.races:,} races in {seconds:.0f} s")
    print(", ".join(f"{count:,} {what}" for what, count in report.tally.most_common()))
    for name, pauses in sorted(report.pauses.items()):
        print(f"{len(pauses):>4} {name:<20} moves flowed at most {max(pauses):.1f} s afterwards")
    for check, text in report.breaches:
        print(f"BREACH of {check!r}: {text}")
    print(f"{len(report.breaches)} breaches")


main()
