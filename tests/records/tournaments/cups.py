"""Tournaments with real races, made by their own decisions, with no clock and no Redis."""

import json
from functools import cache
from random import Random

from msgspec.structs import asdict

from samedeal.features.tournaments.logs import TournamentKeys, TournamentLogs
from samedeal.features.tournaments.races import race_id_for
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.to_server import Ready, Stop, Undo
from samedeal.protocol.tournaments import RoundSettings
from samedeal.records.tournaments.record import (
    counted_races,
    people_in,
    write_end,
    write_race,
    write_start,
)
from samedeal.rules import legal_moves
from samedeal.tournament.commands import NoteEnded, NoteOpened, PlanRound, VoidRound
from samedeal.tournament.events import RoundPlan
from samedeal.tournament.races import outcome_of, plan_race, seating
from tests.records.logs import SECRET, Log
from tests.tournament.playing import Driven

ID = "cupcupcupcup"


class Cup(Driven):
    """`races` has each race's `Log`, by id."""

    def __init__(self, *arguments, **rules):
        super().__init__(*arguments, **rules)
        self.races = {}

    def open(self, group, **changes):
        """A group's latest race, with `changes` to what its tournament calls for."""
        number, played = group.fixtures[-1].number, self.state.rounds[-1]
        plan = plan_race(ID, self.state, played, group, number, played.plan.seed or f"s{number}")
        race_id = race_id_for(self.state, group)
        log = self.races[race_id] = Log(**{"at": self.now} | asdict(plan) | changes)
        for player, command in seating(self.state, group):
            log.do(player, command)
        self.do(None, NoteOpened(number, race_id))
        return race_id, log

    def end(self, race_id, outage=False):
        race = self.races[race_id].race
        self.wait(max(race.at - self.now, 0))
        self.do(None, NoteEnded(race.created.assignment.number, race_id, outcome_of(race), outage))

    def play(self, moves=3, absent=(), **changes):
        """Every open race, with random legal moves."""
        for race_id, log in [
            self.open(group, **changes) for group, _ in self.state.open_fixtures()
        ]:
            play_out(log, moves, absent)
            self.end(race_id)
        return self

    def play_round(self, **how):
        self.start()
        while self.state.running_round:
            self.play(**how)
        return self

    @property
    def names(self):
        return {player: player[:32].title() for player in people_in(self.events)}

    def export(self):
        ids, names = counted_races(self.events).values(), self.names
        texts, digests = zip(
            *(write_race(each, self.races[each].events, names, SECRET) for each in ids), strict=True
        )
        start = write_start(ID, self.events, names)
        return start + b",".join(texts) + write_end(ID, self.events, names, digests, SECRET)

    def signed(self):
        return json.loads(self.export())

    async def put(self, store):
        for race_id, log in self.races.items():
            await store.logs.append(RaceKeys(race_id), Head(), log.events, None, log.race)
        await TournamentLogs(store).append(
            TournamentKeys(ID), Head(), self.events, None, self.state
        )


def play_out(log, moves, absent=()):
    random = Random(log.race.created.assignment.number)
    present = [each for each in log.race.seat_of if each not in absent]
    for player in present:
        if not log.seat(player).level:
            log.do(player, Ready())
    if log.race.status == "waiting":
        log.wait(log.race.lobby.start_by - log.now)
    if log.race.over:
        return
    log.wait(log.race.starts_at - log.now)
    for player in present:
        for _ in range(moves):
            legal = legal_moves(log.seat(player).table)
            if legal or log.race.settings.undo == "free":
                log.play(player, random.choice(legal) if legal else Undo, pause=10)
        log.play(player, Stop, pause=10)


@cache
def points():
    """Round 1 is void and played again, round 2 has a named seed and lacks Cy, and then a final."""
    cup = Cup(["ann", "bob", "cy"], rounds=2, final=2)
    cup.do("boss", PlanRound(2, RoundPlan(RoundSettings("klondike", deal="any"), "example")))
    cup.play_round().do("boss", VoidRound(1))
    return cup.play_round().play_round(absent=["cy"]).play_round()


@cache
def knockout():
    """Ann has a bye. Cy forfeits to Bob, who meets her in a best of three."""
    cup = Cup(["ann", "bob", "cy"], "knockout", best_of=3).start(ann=1600, bob=1500)
    return cup.play(absent=["cy"]).play_round()
