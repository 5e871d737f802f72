"""Every screen's order, held to the server's standings."""

from random import Random

import msgspec

from samedeal.features.games.routes import game_view
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.race.evolving import evolve, fold
from samedeal.race.news import report
from samedeal.race.standings import standings
from samedeal.race.views import Context, snapshot
from samedeal.rules import GAMES
from samedeal_client.state import RaceState
from tests.client.node import call_each
from tests.records.logs import Log
from tests.support.deals import winnable

MODULES = {
    "view": "net/view.js",
    "timeline": "screens/replay/timeline.js",
    "ranking": "components/racers.js",
}
LIVE = """(game, you, race, steps) => {
  const order = ({ seats }) =>
    ranking.rank(seats.map(ranking.racerOf)).map((r) => [r.seat, r.place]);
  return steps.map(([messages, snapshot]) => {
    for (const message of messages) race = view.evolve(race, message, { game, you });
    return [order(race), order(snapshot)];
  });
}"""
REPLAY = """(game, record, moments) => {
  const { runs } = timeline.timelineOf(game, record);
  return moments.map((moment) =>
    ranking.rank(runs.map((run) => timeline.racerAt(run, moment))).map((r) => [r.seat, r.place]));
}"""

GAME = msgspec.to_builtins(game_view(GAMES["munger"]))
PLAYERS = ["ann", "bob", "cy", "dee"]
CONTEXT = Context("race", {player: player for player in PLAYERS}, now=0)


def close_race(seed, players=PLAYERS):
    """All follow one line, often in the same millisecond, so that scores are often level."""
    random, (deal, line) = Random(seed), winnable("munger")
    log = Log(Settings("munger", seats=len(players), undo="free", time_limit_s=60), deal)
    log.start(*players)
    played = dict.fromkeys(players, 0)
    for _ in range(random.choice((3, 8, 30))):
        racing = [player for player in players if log.seat(player).status == "racing"]
        if not racing:
            break
        player, luck, pause = random.choice(racing), random.random(), random.choice((0, 0, 1, 700))
        log.wait(pause)
        if luck < 0.04:
            log.play(player, *line[played[player] :], pause=0)
        elif luck < 0.08:
            log.play(player, Stop, pause=0)
        elif luck < 0.25 and played[player]:
            log.play(player, Undo, pause=0)
            played[player] -= 1
        else:
            log.play(player, line[played[player]], pause=0)
            played[player] += 1
    log.wait(60_000)
    return log


def changes(log):
    """From the start on: the race before each event, the event, and the race after it."""
    race = fold(log.events[:2])
    for event in log.events[2:]:
        before, race = race, evolve(race, event)
        if before.dealt_out:
            yield before, event, race


def order(race):
    return [[each.seat, each.place] for each in race.standings or standings(race)]


def told(change, sighted):
    news = report(*change, CONTEXT)
    return news.sighted if sighted and news.sighted else news.blind


def test_a_viewer_from_the_start_and_one_who_has_just_arrived_have_the_servers_order():
    cases, expected = [], []
    for seed in range(24):
        steps, sighted = list(changes(close_race(seed))), seed % 2
        views = [
            snapshot(race, None, CONTEXT).race for race in (steps[0][0], *(s[2] for s in steps))
        ]
        messages = [told(step, sighted) for step in steps]
        cases.append((GAME, None, views[0], list(zip(messages, views[1:], strict=True))))
        expected.append([[order(race)] * 2 for _, _, race in steps])
    assert call_each(LIVE, msgspec.to_builtins(cases), **MODULES) == expected


def test_a_replay_has_the_servers_order():
    cases, expected = [], []
    for log in map(close_race, range(24)):
        races = [race for _, _, race in changes(log)]
        moments = [{"at": race.at - race.starts_at, "seq": race.seq} for race in races]
        cases.append((GAME, log.unsigned(), moments))
        expected.append(list(map(order, races)))
    assert call_each(REPLAY, cases, **MODULES) == expected


def test_the_python_client_keeps_what_decides_the_order():
    for seed in range(8):
        steps = list(changes(close_race(seed)))
        state = RaceState(snapshot(steps[0][0], None, CONTEXT))
        for step in steps:
            for message in told(step, sighted=seed % 2):
                state.apply(message)
            fresh = snapshot(step[2], None, CONTEXT).race
            assert [s.scored_ms for s in state.race.seats] == [s.scored_ms for s in fresh.seats]
            assert state.race.final_tally == fresh.final_tally
