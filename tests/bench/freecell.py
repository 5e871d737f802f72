"""The solver beside Freecell Solver, on Microsoft's deals from a first number to a last.

    python -m tests.bench.freecell 1 1000 [seconds a deal]

It needs Debian's `freecell-solver-bin`, which deals the numbers by its own code.
"""

import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter

from samedeal.cli.solve import timer
from samedeal.rules import GAMES, deal
from samedeal.rules.numbered import numbered_deck
from samedeal.solver.solver import solve
from tests.solver.tables import after

PROGRAM = "freecell-solver-range-parallel-solve"
# Without a preset it searches depth first, and takes minutes over some deals.
PRESET = "--load-config", "looking-glass"


def ours(numbers, seconds):
    """Each deal's verdict, and the processor time of all. Checking the lines is not timed."""
    game, verdicts, spent = GAMES["freecell"], {}, 0
    for number in numbers:
        started = time.process_time()
        table = deal(game, numbered_deck(game, number))
        solution = solve(table, timer(seconds, time.process_time))
        spent += time.process_time() - started
        assert after(table, solution.moves).won == (solution.verdict == "winnable")
        verdicts[number] = solution.verdict
    return verdicts, spent


def theirs(numbers):
    """It has no time limit. Told to report every deal, it says more of those it does not win."""
    started = children_time()
    command = [PROGRAM, str(numbers[0]), str(numbers[-1]), "1", *PRESET]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    verdicts = {}
    for word, verdict in ("Reached", "winnable"), ("Unsolved", "lost"), ("Intractable", "unknown"):
        verdicts |= dict.fromkeys(map(int, re.findall(rf"{word} Board No. (\d+)", output)), verdict)
    assert list(verdicts) == list(numbers)
    return verdicts, children_time() - started


def children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(first=1, last=1000, seconds=1):
    if not shutil.which(PROGRAM):
        sys.exit(f"{PROGRAM} was not found. Install freecell-solver-bin.")
    numbers = range(int(first), int(last) + 1)
    verdicts, spent = ours(numbers, float(seconds))
    print(f"Samedeal: {dict(Counter(verdicts.values()))} in {spent:.2f} CPU s")
    known, their_time = theirs(numbers)
    print(f"Freecell Solver: {dict(Counter(known.values()))} in {their_time:.2f} CPU s")
    clashes = [each for each in numbers if {verdicts[each], known[each]} == {"winnable", "lost"}]
    print(f"It is {spent / their_time:.1f} times as fast. Contradictions: {clashes or 'none'}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
