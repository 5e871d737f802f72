"""What must hold of a tournament afterwards.

Its tables are worked out here from the races' logs, by the rules as the manual states them and with
none of the server's code for tournaments.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from samedeal.race import events as race_events
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.tournament import events


@dataclass
class Stored:
    """A tournament's log, and the logs of all stored races that name it, by their ids."""

    log: list = field(default_factory=list)
    races: dict = field(default_factory=dict)


def cups_of(tournament_logs, race_logs):
    stored = defaultdict(Stored, {each: Stored(log) for each, log in tournament_logs.items()})
    for race_id, log in race_logs.items():
        if log and log[0].assignment:
            stored[log[0].assignment.tournament].races[race_id] = log
    return stored


def cup_breaches(cup, stored):
    found = [("fixtures", text) for text in _one_race_each(stored)]
    if not found:
        found = [("tables", text) for view in cup.views for text in _table(cup, view, stored.races)]
    if not (cup.views and cup.views[-1].status in ("finished", "cancelled")):
        found.append(("tables", f"no viewer was told of its end; its log has {stored.log[-5:]}"))
    return [(name, f"tournament {cup.id}: {text}") for name, text in dict.fromkeys(found)]


def _one_race_each(stored):
    """Only a fixture of a void round may lack its race and its result."""
    added, void, of_round = set(), set(), set()
    for event in stored.log:
        if isinstance(event, events.RoundStarted):
            of_round = set()
        elif isinstance(event, events.RaceAdded):
            added.add(event.seq)
            of_round.add(event.seq)
        elif isinstance(event, events.RoundVoided):
            void |= of_round
    made = defaultdict(list)
    for race_id, log in stored.races.items():
        made[log[0].assignment.number].append(race_id)
        yield from (f"race {race_id} {text}" for text in _ended_well(log))
    for number in made.keys() - added:
        yield f"race {made[number]} belongs to no fixture"
    for number in added:
        notes = [each for each in stored.log if getattr(each, "number", None) == number]
        opened = [each.race for each in notes if isinstance(each, events.RaceOpened)]
        results = len(notes) - len(opened)
        if len(made[number]) > 1 or (number not in void and (opened, results) != (made[number], 1)):
            yield f"fixture {number} has races {made[number]}, notes {opened}, {results} results"
    if len({log[1].seed for log in stored.races.values()}) != len(stored.races):
        yield "two races had one deal"


def _ended_well(log):
    if isinstance(log[-1], race_events.Finished):
        try:
            judge(log)
        except Impossible as fault:
            yield f"does not verify: {fault}"
    elif not isinstance(log[-1], race_events.Cancelled):
        yield "has not ended"


def _table(cup, view, logs):
    """A view says which races had finished by then. What came of each is taken from its log."""
    ended = [(race, _runs(logs[race.id])) for race in view.races if race.status == "finished"]
    rows = {each.player: Counter() for each in view.standings}
    final = next((each.round for each in view.rounds if view.final and each.final), None)
    for race, runs in ended:
        for end, moved in runs:
            row = rows[end.player]
            if race.round == final:
                row["final"] = end.place if moved else 0
                continue
            row.update(solved=end.status == "won", score=end.score)
            if moved and view.format == "points":
                rivals = [other.place for other, played in runs if played and other is not end]
                row["points"] += 1 + sum((p > end.place) + (p == end.place) / 2 for p in rivals)
    if view.format == "knockout":
        yield from _add_matches(cup, view, ended, rows)
    merits = _merits(view, rows, final)
    for told in view.standings:
        row = rows[told.player]
        place = 1 + sum(merit > merits[told.player] for merit in merits.values())
        true = place, row["points"], row["solved"], row["score"]
        if (said := (told.place, told.points, told.solved, told.score)) != true:
            yield f"in round {view.round} a viewer was told {said} of {told.player}, not {true}"


def _runs(log):
    movers = {each.seat for each in log if isinstance(each, race_events.Moved)}
    return [(end, end.seat in movers) for end in log[-1].standings]


def _add_matches(cup, view, ended, rows):
    for match in (each for each in view.matches if len(each.players) == 2):
        better, other = (each.player for each in match.players)
        played = [runs for r, runs in ended if (r.round, r.group) == (match.round, match.group)]
        merit = {better: [0, 0, 1], other: [0, 0, 0]}
        for end, _ in (run for runs in played for run in runs):
            merit[end.player][1] += end.score
        for (first, _), (second, _) in played:
            merit[first.player][0] += first.place < second.place
        left = view.best_of - len(played)
        if not left or abs(merit[better][0] - merit[other][0]) > left:
            winners = [max(merit, key=merit.get)]
        else:
            # It is still open, or is forfeited by the one entrant who ever withdrew.
            winners = [None, *(each for each in merit if merit.keys() - {each} <= cup.leavers)]
        if match.winner not in winners:
            yield f"match {match.group} of round {match.round} went to {match.winner}: {merit}"
        if match.winner:
            rows[match.winner]["points"] += 1
            rows[other if match.winner == better else better]["lost in"] = match.round


def _merits(view, rows, final):
    """Higher is better."""
    if view.format == "knockout":
        return {player: row["lost in"] or len(view.rounds) + 1 for player, row in rows.items()}
    over = (r for r in view.races if r.round == final and r.status == "finished")
    finalists = {player for race in over for player in race.players}
    return {
        player: (
            *(player in finalists, bool(row["final"]), -row["final"]),
            *(row["points"], row["solved"], row["score"]),
        )
        for player, row in rows.items()
    }
