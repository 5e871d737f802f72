"""A tournament driven by hand, with made-up outcomes, no clock and no Redis."""

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.tournaments import RoundSettings
from samedeal.tournament.commands import Enter, NoteEnded, NoteOpened, StartRound
from samedeal.tournament.decisions import decide_within_limits, due
from samedeal.tournament.events import FORMAT_VERSION, Created, Outcome, RoundPlan, Rules, Run
from samedeal.tournament.table import table
from samedeal.tournament.transitions import begin, evolve

START = 1_000_000
PLAN = RoundPlan(RoundSettings("munger"), None)


def outcome(players, scores):
    """A score of None is a racer who made no move. Whoever has no score did not come."""
    ranking = sorted(-(scores[each] or 0) for each in players if each in scores)
    runs = (
        Run(each, ranking.index(-(score or 0)) + 1, score is not None, score == 1000, score or 0)
        for each in players
        if each in scores
        for score in [scores[each]]
    )
    return Outcome(tuple(runs), tuple(each for each in players if each not in scores))


class Driven:
    def __init__(self, players, kind="points", rounds=1, lot="lot", **rules):
        rules = Rules(name="Cup", format=kind, rounds=(PLAN,) * rounds, **rules)
        self.events = [Created(1, START, FORMAT_VERSION, "boss", lot, rules)]
        self.state, self.now = begin(self.events[0]), START
        for player in players:
            self.do(player, Enter())

    def do(self, player, command):
        if event := decide_within_limits(self.state, player, command, self.now):
            self._apply(event)
        self.wait(0)
        return event

    def wait(self, ms):
        self.now += ms
        while event := due(self.state, self.now):
            self._apply(event)
        return self

    def reason(self, player, command):
        with pytest.raises(Refusal) as refused:
            decide_within_limits(self.state, player, command, self.now)
        return refused.value.reason

    def start(self, **ratings):
        self.do("boss", StartRound(len(self.state.rounds) + 1, ratings))
        return self

    def race(self, scores, outage=False):
        """End every open race. A match with a side missing is cancelled, as its race would be."""
        for group, fixture in self.state.open_fixtures():
            ended = outcome(group.players, scores)
            if self.state.knockout and ended.absent:
                ended = Outcome((), ended.absent)
            self.do(None, NoteOpened(fixture.number, f"race{fixture.number}"))
            self.do(None, NoteEnded(fixture.number, f"race{fixture.number}", ended, outage))
        return self

    @property
    def groups(self):
        return [group.players for group in self.state.rounds[-1].groups]

    @property
    def table(self):
        return [(row.place, row.player, row.half_points / 2) for row in table(self.state)]

    def _apply(self, event):
        self.events.append(event)
        self.state = evolve(self.state, event)
