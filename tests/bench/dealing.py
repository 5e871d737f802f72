"""What each grade costs, who wins it, and how well it tells players apart.

`python -m tests.bench.dealing [GAME [KIND [DEALS [SERIES]]]]`. A kind is a grade, `any`, or
`plain-only`: deals that the plain player wins in 6 tries of 20, whatever the others make of them.
Another name for the series gives other shuffles.
"""

import sys
from collections import Counter
from itertools import count, islice
from random import Random
from time import process_time

from msgspec.structs import replace

from samedeal.players.grading import has_grade
from samedeal.players.players import make_player, play_out
from samedeal.race.rulesets import latest_ruleset
from samedeal.race.state import Seat
from samedeal.rules import GAMES, can_finish, play
from samedeal.rules.dealing import deal_seed
from samedeal.solver.odds import wilson_interval
from tests.bench.judge import Judge
from tests.support.deals import plain_player_often_wins

SERIES = "dealing"
KINDS = ("any", "plain-only", "easy", "fair", "hard")
MAIN_DEALS = {"any": 400, "plain-only": 150, "easy": 40, "fair": 200, "hard": 100}
OTHER_DEALS = {"any": 30, "plain-only": 20, "easy": 10, "fair": 30, "hard": 20}
PLAYERS = ("judge", "strong", "plain", "beginner")
PAIRS = ("strong", "beginner"), ("judge", "beginner"), ("plain", "beginner"), ("strong", "plain")


def deals_of(game, kind, series=SERIES):
    """Each deal of the kind, with the number of shuffles so far."""
    for number in count(1):
        table = deal_seed(GAMES[game], f"{series}-{kind}-{number}")
        if kind == "any" or (
            plain_player_often_wins(table) if kind == "plain-only" else has_grade(table, kind)
        ):
            yield number, table


def run(name, table, rng):
    """The seat after a run at one move a second. A win ends as soon as the racer can finish."""
    ruleset = latest_ruleset()
    _, moves = play_out(Judge(rng) if name == "judge" else make_player(name, rng), table)
    seat = Seat(name, bot=True, level=None, table=table, score=0, status="stopped")
    for second, move in enumerate(moves, 1):
        if can_finish(table):
            return replace(seat, status="won", time_ms=second * 1000)
        table = play(table, move)
        if (score := ruleset.score(table)) != seat.score:
            seat = replace(seat, score=score, scored_at=second * 1000)
    return seat


def measure(game, kind, deals, series):
    started = process_time()
    found = list(islice(deals_of(game, kind, series), deals))
    seconds, shuffles = (process_time() - started) / deals, found[-1][0] / deals
    print(f"{game} {kind}: {deals} deals, {seconds:.2f} CPU s and {shuffles:.0f} shuffles each")
    wins, ahead, merit = Counter(), Counter(), latest_ruleset().merit
    for number, table in found:
        # These are other chances than the panel's, or its members would win by definition.
        seats = {name: run(name, table, Random(f"{name}-{number}")) for name in PLAYERS}
        wins.update(name for name in PLAYERS if seats[name].status == "won")
        for pair in PAIRS:
            stronger, weaker = (merit(seats[name]) for name in pair)
            ahead[pair] += (stronger < weaker) + (stronger == weaker) / 2
    for name in PLAYERS:
        report(f"{name} wins", wins[name], deals)
    for pair in PAIRS:
        report(" before ".join(pair), ahead[pair], deals)


def report(what, times, deals):
    low, high = wilson_interval(times, deals)
    print(f"  {what:24}{times:6g} {times / deals:6.1%} ({low:.0%} to {high:.0%})", flush=True)


def main(game=None, kind=None, deals=None, series=SERIES):
    for each_game in [game] if game else GAMES:
        usual = MAIN_DEALS if each_game in ("martha", "munger") else OTHER_DEALS
        for each_kind in [kind] if kind else KINDS:
            measure(each_game, each_kind, int(deals or usual[each_kind]), series)


if __name__ == "__main__":
    main(*sys.argv[1:])
