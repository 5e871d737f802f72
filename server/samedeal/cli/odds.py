"""`samedeal odds`"""

import multiprocessing
import os
import signal
from functools import partial
from time import process_time
from typing import Annotated

import typer

from samedeal.cli.console import GameOption, JsonOption, chosen_game, fail, output, say
from samedeal.cli.solve import checked_timeout, timer
from samedeal.hosting.progress import progress_bar
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import GAMES, Game
from samedeal.solver.odds import CONFIDENCE, Odds, odds_of
from samedeal.solver.solver import Verdict, solve

_MOST_DEALS = 1_000_000
_MOST_WORKERS = 256


def odds(
    game: GameOption,
    deals: Annotated[
        int, typer.Option(min=1, max=_MOST_DEALS, help="How many shuffles to solve.")
    ] = 1000,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Processor time for each deal.")
    ] = 1,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=_MOST_WORKERS, help="Processes.", show_default="one a core"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how often a game can be won, by solving the seeds odds-1, odds-2 and so on."""
    chosen = chosen_game(game)
    processes = min(workers or _cores(), deals)
    verdicts = _solve_all(chosen, deals, checked_timeout(timeout), processes)
    if not verdicts:
        fail("Stopped before any deal was solved.")
    measured = odds_of(chosen.id, verdicts)
    output(as_json, measured, _report(chosen, measured))


def _solve_all(game: Game, deals: int, timeout: float, processes: int) -> list[Verdict]:
    """Ctrl-C returns the verdicts so far. They come in order, so quick ones do not skew them."""
    verdicts: list[Verdict] = []
    ignoring_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    try:
        with (
            multiprocessing.get_context("spawn").Pool(processes, ignoring_ctrl_c) as pool,
            progress_bar(game.name, transient=True) as advance,
        ):
            advance(0, deals)
            for verdict in pool.imap(partial(_verdict, game.id, timeout), range(1, deals + 1)):
                verdicts.append(verdict)
                advance(len(verdicts), deals)
    except KeyboardInterrupt:
        say(f"Stopped after {len(verdicts):,} of {deals:,} deals.")
    return verdicts


def _verdict(game_id: str, timeout: float, number: int) -> Verdict:
    table = deal_seed(GAMES[game_id], f"odds-{number}")
    return solve(table, timer(timeout, process_time)).verdict


def _cores() -> int:
    """In a container, a process may be allowed fewer cores than the machine has."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _report(game: Game, measured: Odds) -> list[str]:
    low, high = measured.interval
    tally = {"winnable": measured.winnable, "lost": measured.lost, "unknown": measured.unknown}
    return [
        f"{game.name}, with every card known: {low:.1%} to {high:.1%} of shuffles can be won "
        f"({CONFIDENCE:.0%} confidence).",
        *(f"{name:>10} {count:>9,} {count / measured.deals:7.1%}" for name, count in tally.items()),
    ]
