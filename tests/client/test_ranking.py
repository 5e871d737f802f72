"""Every screen's order, held to the server's standings."""

from msgspec.structs import replace

from samedeal.race.standings import standings
from samedeal.race.views import snapshot
from samedeal.records.merits import merits_of
from samedeal.records.positions import rewind
from samedeal_client.state import RaceState
from tests.client.messages import CONTEXT, GAME, changes, close_race, plain, seen_by, told
from tests.client.node import call_each

MODULES = {
    "view": "net/view.js",
    "timeline": "screens/replay/timeline.js",
    "racers": "components/racers.js",
}
LIVE = """(game, race, steps) => steps.map((messages) => {
  for (const message of messages) race = view.evolve(race, message, { game, you: null });
  return racers.byPlace(race.seats).map(({ seat, place }) => [seat, place]);
})"""
REPLAY = """(game, record, merits, moments) => {
  const { runs } = timeline.timelineOf(game, record, merits);
  return moments.map((moment) =>
    racers.byPlace(timeline.racersAt(runs, moment)).map(({ seat, place }) => [seat, place]));
}"""


def in_play(log):
    return [change for change in changes(log) if change[0].dealt_out]


def order(race):
    return [[each.seat, each.place] for each in race.standings or standings(race)]


def test_a_viewer_has_the_servers_order_after_every_event():
    cases, expected = [], []
    for seed in range(24):
        steps = in_play(close_race(seed))
        messages = [plain(told(step, sighted=seed % 2)) for step in steps]
        cases.append((GAME, seen_by(steps[0][0], None)["race"], messages))
        expected.append([order(race) for _, _, race in steps])
    assert call_each(LIVE, cases, **MODULES) == expected


def test_a_replay_has_the_servers_order():
    cases, expected = [], []
    for log in (close_race(seed, round_trips_ms={}) for seed in range(24)):
        races = [race for _, _, race in in_play(log)]
        moments = [{"at": race.at - race.starts_at, "seq": race.seq} for race in races]
        cases.append((GAME, log.unsigned(), plain(merits_of(log.race)), moments))
        expected.append(list(map(order, races)))
    assert call_each(REPLAY, cases, **MODULES) == expected


def test_a_replay_runs_on_net_time_as_the_servers_positions_do():
    cases, expected = [], []
    for log in map(close_race, range(12)):
        times = range(0, 15_000, 125)
        moments = [{"at": at, "seq": log.race.seq} for at in times]
        cases.append((GAME, log.unsigned(), plain(merits_of(log.race)), moments))
        rewound = ({n: rewind(log.race, n, at_ms=at) for n in log.race.seats} for at in times)
        expected.append([order(replace(log.race, seats=each, standings=())) for each in rewound])
    assert call_each(REPLAY, cases, **MODULES) == expected


def test_the_python_client_and_a_new_snapshot_have_the_servers_order():
    for seed in range(8):
        steps = in_play(close_race(seed))
        state = RaceState(snapshot(steps[0][0], None, CONTEXT))
        for step in steps:
            for message in told(step, sighted=seed % 2):
                state.apply(message)
            fresh = snapshot(step[2], None, CONTEXT).race
            for race in (state.race, fresh):
                assert [[s.seat, s.place] for s in race.seats] == sorted(order(step[2]))
            assert [s.scored_ms for s in state.race.seats] == [s.scored_ms for s in fresh.seats]
            assert [s.lag_ms for s in state.race.seats] == [s.lag_ms for s in fresh.seats]
            assert state.race.final_tally == fresh.final_tally
