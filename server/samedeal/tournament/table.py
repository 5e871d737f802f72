"""Who comes where. It follows from the rounds' results alone, so anybody can work it out again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from msgspec import Struct

from samedeal.tournament.events import Outcome, Placing
from samedeal.tournament.state import Round, Tournament


class Row(Struct, kw_only=True):
    """`by_round` has the half points of each round that the entrant raced in.

    `lost_in` is the round that knocked them out. `final_place` is 0 for a finalist who missed it.
    """

    player: str
    place: int = 1
    solved: int = 0
    score: int = 0
    by_round: dict[int, int] = {}
    lost_in: int | None = None
    final_place: int | None = None

    @property
    def half_points(self) -> int:
        return sum(self.by_round.values())


def table(tournament: Tournament) -> list[Row]:
    """Best first. Those who share a place are in the order of their seeds, or else of entry."""
    drawn = {player for each in tournament.rounds for g in each.groups for player in g.players}
    listed = (p for p in tournament.entrants if p in drawn or tournament.status_of(p) == "in")
    rows = {player: Row(player=player) for player in listed}
    for each in tournament.rounds:
        (_add_matches if tournament.knockout else _add_heats)(rows, each)
    merits = {player: _merit(tournament, row) for player, row in rows.items()}
    ranking = sorted(merits.values())
    for player, row in rows.items():
        row.place = bisect_left(ranking, merits[player]) + 1
    return sorted(rows.values(), key=lambda row: (row.place, tournament.seeds.get(row.player, 0)))


def placings(tournament: Tournament) -> tuple[Placing, ...]:
    rows = table(tournament)
    return tuple(Placing(r.place, r.player, r.half_points, r.solved, r.score) for r in rows)


def half_points(outcome: Outcome) -> Iterator[tuple[str, int]]:
    """Among those who moved: a point for that, one for each rival beaten, a half for each level."""
    places = sorted(run.place for run in outcome.runs if run.moved)
    for run in outcome.runs:
        ahead, not_behind = bisect_left(places, run.place), bisect_right(places, run.place)
        beaten, level = len(places) - not_behind, not_behind - ahead - 1
        yield run.player, 2 + 2 * beaten + level if run.moved else 0


def _add_heats(rows: dict[str, Row], heats: Round) -> None:
    for group in heats.groups:
        for outcome in group.outcomes:
            if heats.final:
                places = {run.player: run.place for run in outcome.runs if run.moved}
                for player in group.players:
                    rows[player].final_place = places.get(player, 0)
                continue
            _add_runs(rows, outcome)
            for player, halves in half_points(outcome):
                rows[player].by_round[heats.number] = halves


def _add_matches(rows: dict[str, Row], matches: Round) -> None:
    for group in matches.groups:
        for outcome in group.outcomes:
            _add_runs(rows, outcome)
        if group.winner and group.decided_by != "bye":
            [loser] = set(group.players) - {group.winner}
            rows[group.winner].by_round[matches.number] = 2
            rows[loser].by_round[matches.number] = 0
            rows[loser].lost_in = matches.number


def _add_runs(rows: dict[str, Row], outcome: Outcome) -> None:
    for run in outcome.runs:
        rows[run.player].solved += run.solved
        rows[run.player].score += run.score


def _merit(tournament: Tournament, row: Row) -> tuple[int, ...]:
    """Lower is better. Whoever was removed comes after all others."""
    removed = tournament.entrants[row.player].removed
    if tournament.knockout:
        return removed, row.lost_in is not None, -(row.lost_in or 0)
    final = (2, 0) if row.final_place is None else (not row.final_place, row.final_place)
    return removed, *final, -row.half_points, -row.solved, -row.score
