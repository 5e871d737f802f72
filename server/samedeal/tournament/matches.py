"""When a knockout's match is over, and who has won it."""

from collections import Counter

from samedeal.protocol.tournaments import Decision
from samedeal.tournament.state import Group, Tournament


def wins(match: Group) -> Counter[str]:
    """A race that is level counts for nobody."""
    firsts = ([run.player for run in each.runs if run.place == 1] for each in match.outcomes)
    return Counter(first[0] for first in firsts if len(first) == 1)


def decision(tournament: Tournament, match: Group) -> tuple[str, Decision] | None:
    """The winner, or None if it needs another race. For a match none of whose races is open."""
    if len(match.players) == 1:
        return match.players[0], "bye"
    if len(eligible := [p for p in match.players if not tournament.entrants[p].removed]) == 1:
        return eligible[0], "forfeit"
    (better, other), won = match.players, wins(match)
    races_left = tournament.rules.best_of - sum(bool(each.runs) for each in match.outcomes)
    leader = better if won[better] >= won[other] else other
    if abs(won[better] - won[other]) > races_left:
        return leader, "wins"
    if not races_left:
        return _by_score(match)
    absent = {player for each in match.outcomes for player in each.absent}
    present = [p for p in match.players if p not in absent and tournament.status_of(p) == "in"]
    if len(present) == 2:
        return None
    if present:
        return present[0], "forfeit"
    return (leader, "wins") if won[better] != won[other] else _by_score(match)


def _by_score(match: Group) -> tuple[str, Decision]:
    (better, other), scores = match.players, Counter[str]()
    for outcome in match.outcomes:
        scores.update({run.player: run.score for run in outcome.runs})
    if scores[better] == scores[other]:
        return better, "seed"
    return (better if scores[better] > scores[other] else other), "score"
