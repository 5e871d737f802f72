"""Each level's wins and times on fair deals: `python -m tests.bench.bots [DEALS [GAME ...]]`.

The bots' own plans and pauses, on a simulated clock, within the default time limit.
"""

import sys
from itertools import islice
from random import Random
from statistics import median
from time import process_time

from samedeal.features.bots.levels import LEVELS
from samedeal.features.bots.planning import plan
from samedeal.players.stock import as_known
from samedeal.protocol.settings import usual_time_limit_s
from samedeal.rules import can_finish, play
from tests.bench.dealing import deals_of


def run(level, table, rng, thoughts):
    """The seconds that it took to win, or None. Adds each plan's processor time to `thoughts`."""
    clock = 0
    while not table.won:
        began = process_time()
        moves = plan(level.skill, as_known(table), rng.getrandbits(64))
        thoughts.append(process_time() - began)
        if not moves:
            return None
        for step, move in enumerate(level.as_played(rng, table, moves)):
            pause = level.pause_s(rng, table.game, move, first=not clock, fresh=step == 0)
            clock += max(pause, thoughts[-1] * (step == 0))
            if clock > usual_time_limit_s(table.game):
                return None
            if can_finish(table):
                return clock
            table = play(table, move)
    return clock


def main(deals="200", *games):
    print("| game | level | wins | median time of a win | thought a run | longest thought |")
    print("|---|---|---|---|---|---|")
    for game in games or ("martha", "munger"):
        tables = [table for _, table in islice(deals_of(game, "fair"), int(deals))]
        for name, level in LEVELS.items():
            rng, thoughts = Random(0), []
            times = list(filter(None, (run(level, table, rng, thoughts) for table in tables)))
            minutes, seconds = divmod(round(median(times or [0])), 60)
            print(
                f"| {game} | {name} | {len(times) / len(tables):.1%} | {minutes}:{seconds:02} "
                f"| {sum(thoughts) / len(tables) * 1000:.0f} ms | {max(thoughts) * 1000:.0f} ms |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
