"""The solver against two references, and its memory. The argument, if any, picks one of the three.

`verdicts` needs SAMEDEAL_CONFORMANCE_DIR. `memory` may be followed by a game.
"""

import resource
import sys
import time
from collections import Counter, defaultdict
from itertools import count
from random import Random

from samedeal.cli.solve import timer
from samedeal.rules import GAMES, deal, parse_deck
from samedeal.solver.solver import MAX_STATES, solve
from tests.solver.exhaustive import can_be_won, small_position
from tests.solver.tables import after, dealt, never
from tests.support.conformance import conformance

SMALL_POSITIONS = 1000
EXHAUSTIVE_LIMIT = 2000


def checked_verdict(table, should_stop):
    solution = solve(table, should_stop)
    assert after(table, solution.moves).won == (solution.verdict == "winnable")
    return solution.verdict


def verdicts():
    """The share of deals settled in one CPU second, beside Solvitaire's."""
    tallies = defaultdict(Counter)
    for known in conformance("verdicts.jsonl"):
        table = deal(GAMES[known["game"]], parse_deck(known["deck"]))
        verdict = checked_verdict(table, timer(1, time.process_time))
        assert verdict == "unknown" or known["verdict"] in (verdict, None), known["seed"]
        tallies[known["game"], known["sample"]].update(
            deals=1, ours=verdict != "unknown", theirs=known["verdict"] is not None
        )
    for (game, sample), tally in tallies.items():
        ours, theirs = tally["ours"] / tally["deals"], tally["theirs"] / tally["deals"]
        print(f"{game} {sample}: {ours:.1%} of {tally['deals']} settled; Solvitaire {theirs:.1%}")


def exhaustive():
    """The tests' comparison with exhaustive search, on more positions and larger ones."""
    for game in GAMES.values():
        tally = Counter()
        for number in range(SMALL_POSITIONS):
            table = small_position(game, Random(f"bench-{number}"))
            verdict = checked_verdict(table, never)
            truth = verdict == "winnable" or can_be_won(table, EXHAUSTIVE_LIMIT)
            assert truth in (verdict == "winnable", None), table.open_board()
            tally["too large to check" if truth is None else verdict] += 1
        print(f"{game.id:18}", dict(sorted(tally.items())), flush=True)


def memory(game="bakers-dozen"):
    """The peak of this process, once a search has run into the limit."""
    for number in count():
        started = time.process_time()
        if solve(dealt(game, f"memory-{number}"), never).verdict == "unknown":
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            mebibytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
            seconds = time.process_time() - started
            print(f"{MAX_STATES:,} positions: {mebibytes:.0f} MiB, {seconds:.1f} CPU s")
            return


if __name__ == "__main__":
    for part in (verdicts, exhaustive, memory):
        if sys.argv[1:2] in ([], [part.__name__]):
            part(*sys.argv[2:])
