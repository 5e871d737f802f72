"""What it costs to find a deal of each grade. Arguments, if any, are the games to measure."""

import sys
import time
from itertools import count
from typing import get_args

from samedeal.players.grading import Grade, find_seed
from samedeal.rules import GAMES

FINDS = 10


def measure(game, grade):
    numbers, started = count(), time.process_time()
    seeds = (f"dealing-{number}" for number in numbers)
    for _ in range(FINDS):
        find_seed(game, grade, seeds)
    seconds = (time.process_time() - started) / FINDS
    return f"{grade} {seconds:5.2f} s, 1 in {next(numbers) / FINDS:<5.0f}"


def main(games):
    print(f"CPU seconds and shuffles for one deal, the mean of {FINDS}")
    for game in games:
        print(f"{game:18}", *(measure(game, grade) for grade in get_args(Grade)), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or GAMES)
