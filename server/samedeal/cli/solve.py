"""`samedeal solve`"""

import textwrap
from collections.abc import Callable
from time import monotonic
from typing import Annotated

import typer

from samedeal.cli.console import (
    DeckOption,
    GameOption,
    JsonOption,
    NumberOption,
    SeedOption,
    chosen_deal,
    chosen_game,
    fail,
    print_json,
)
from samedeal.solver import solver

LONGEST_TIMEOUT_S = 3600


def solve(
    game: GameOption,
    seed: SeedOption = None,
    deck: DeckOption = None,
    number: NumberOption = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="When to give up.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """Decide whether a deal can be won, knowing every card."""
    table = chosen_deal(chosen_game(game), seed, deck, number)
    time_is_up = timer(checked_timeout(timeout), monotonic)
    solution = solver.solve(table, time_is_up)
    moves = [str(move) for move in solution.moves]
    if as_json:
        print_json({"verdict": solution.verdict, "moves": moves})
    elif solution.verdict == "winnable":
        print(f"winnable: these {len(moves)} moves win.")
        print(textwrap.fill(" ".join(moves), width=80, break_on_hyphens=False))
    elif solution.verdict == "lost":
        print("lost: no sequence of moves wins this deal.")
    elif time_is_up():
        print(f"unknown: not settled in {timeout:g} s. A longer --timeout may settle it.")
    else:
        print(f"unknown: not settled in {solver.MAX_STATES:,} positions, the solver's limit.")


def checked_timeout(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMEOUT_S:
        fail(f"--timeout must be above 0 and at most {LONGEST_TIMEOUT_S} seconds.")
    return seconds


def timer(seconds: float, clock: Callable[[], float]) -> Callable[[], bool]:
    """A function that tells whether the seconds have passed."""
    deadline = clock() + seconds
    return lambda: clock() >= deadline
