"""The browser's replay, held to the server's positions and standings."""

from random import Random

import msgspec
import pytest

from samedeal.features.games.routes import game_view
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.race.standings import standings
from samedeal.race.transitions import evolve, fold
from samedeal.records.merits import merits_of
from samedeal.rules import GAMES, legal_moves
from tests.browser.contests import contest
from tests.client.messages import plain
from tests.client.node import call_each
from tests.records.logs import Log, eventful, stored
from tests.support.deals import winnable

MODULES = {
    "timeline": "screens/replay/timeline.js",
    "dealing": "rules/dealing.js",
    "moments": "screens/replay/turning-points.js",
}
POSITIONS = """(game, record, merits, queries) => {
  const { runs } = timeline.timelineOf(game, record, merits);
  return queries.map(({ seat, move, at_ms }) => {
    const run = runs.find((each) => each.seat === seat);
    const moment = run.frames[move] ?? { at: at_ms, seq: Infinity };
    const [{ board, home, score }] = timeline.racersAt([run], moment);
    return { board, home, score };
  });
}"""
OPEN_BOARDS = """(game, record, merits) =>
  timeline.timelineOf(game, record, merits).runs[0].frames.map(dealing.openBoard)"""
PLACES = """(game, record, merits, moments) => {
  const { runs } = timeline.timelineOf(game, record, merits);
  return moments.map((moment) => Object.fromEntries(
    timeline.racersAt(runs, moment).map(({ seat, place }) => [seat, place])));
}"""
TURNS = """(game, record, merits) => {
  const runs = timeline.timelineOf(game, record, merits).runs.toSorted((a, b) => a.seat - b.seat);
  return {
    leads: moments.leadChanges(runs).map(({ leader, seat, move }) => [leader, seat, move]),
    parted: moments.divergence(runs[0], runs[1])?.move ?? null,
  };
}"""


def merits(log):
    return plain(merits_of(log.race))


def case(log, *more):
    return (
        msgspec.to_builtins(game_view(GAMES[log.race.created.game])),
        log.unsigned(),
        merits(log),
        *more,
    )


def wander(game, opening=()):
    """Random moves and undos, some in one millisecond, with enough draws to turn the waste over."""
    log = Log(Settings(game, seats=1, undo="free"), game, known_deal=True, opening=opening)
    log.start("ann")
    random = Random(game)
    for _ in range(120):
        seat = log.seat("ann")
        moves = [str(move) for move in legal_moves(seat.table)]
        choices = moves + ["draw"] * 12 * ("draw" in moves) + [Undo] * bool(seat.undoable)
        if choices:
            log.play("ann", random.choice(choices), pause=random.choice((0, 300)))
    log.play("ann", Stop)
    return log


def states(log):
    """The race from its start, after each event."""
    race = fold(log.events[:2])
    for event in log.events[2:]:
        race = evolve(race, event)
        if race.status == "racing":
            yield race


async def test_every_position_is_the_one_that_the_server_gives(api, server):
    logs = [eventful(), wander("klondike", opening=("draw", "draw"))]
    cases, expected = [], []
    for log in logs:
        race, race_id = log.race, await stored(server, log)
        times = [event.at - race.starts_at for event in log.events[-60::7]]
        queries = [
            {"seat": number, **where}
            for number, seat in race.seats.items()
            for where in [{"move": move} for move in range(seat.commands + 1)]
            + [{"at_ms": at + nudge} for at in times for nudge in (-1, 0)]
        ]
        record = (await api.get(f"/races/{race_id}/record")).json()
        assert (await api.get(f"/races/{race_id}/merits")).json() == merits(log)
        cases.append((case(log)[0], record, merits(log), queries))
        path = f"/races/{race_id}/position"
        expected.append([(await api.get(path, params=query)).json() for query in queries])
    assert call_each(POSITIONS, cases, **MODULES) == expected


def test_face_down_cards_are_named_rightly_in_every_game():
    logs = [wander(game) for game in GAMES]
    assert any(log.seat("ann").table.redeals > 1 for log in logs)
    expected = [[race.seats[0].table.open_board() for race in states(log)] for log in logs]
    assert call_each(OPEN_BOARDS, map(case, logs), **MODULES) == expected


def test_the_order_at_every_moment_is_the_races_own():
    log = contest("munger", ["ann", "bob", "cy", "dee"])
    races = list(states(log))
    moments = [{"at": race.at - race.starts_at, "seq": race.seq} for race in races]
    expected = [{str(each.seat): each.place for each in standings(race)} for race in races]
    assert call_each(PLACES, [case(log, moments)], **MODULES) == [expected]


def duel(*turns):
    log = Log(Settings("munger", undo="free"))
    log.start("ann", "bob")
    for player, *commands in turns:
        log.play(player, *commands)
    for player in ("ann", "bob"):
        log.play(player, Stop)
    return log


# On the seed `example`, t1-t3 and t2-t1 each turn up a card, for 5 points.
@pytest.mark.parametrize(
    ("turns", "leads", "parted"),
    [
        ([("ann", "t1-t3"), ("bob", "t1-t3", "draw")], [], None),
        ([("ann", "t1-t3"), ("bob", "t1-t3"), ("ann", Undo)], [[1, 0, 2]], None),
        ([("ann", "draw", "t1-t3", Undo), ("bob", "draw", "t2-t1")], [[1, 0, 3]], 2),
        ([("ann", "draw", "draw"), ("bob", "draw", Undo, "t1-t3")], [[1, 1, 3]], 2),
        # Ann falls back to the 3 points that Bob had first.
        (
            [("ann", "t1-t3"), ("bob", "t1-t3", "draw", Undo), ("ann", "draw", Undo)],
            [[1, 0, 3]],
            None,
        ),
    ],
)
def test_the_lead_changes_by_passing_and_play_parts_by_differing(turns, leads, parted):
    found = call_each(TURNS, [case(duel(*turns))], **MODULES)
    assert found == [{"leads": leads, "parted": parted}]


def test_the_first_winner_keeps_the_lead_whatever_others_score():
    seed, line = winnable("munger")
    log = Log(Settings("munger", undo="free", time_limit_s=1), seed)
    log.start("ann", "bob")
    log.play("ann", *[line[0], Undo] * 20, pause=0)
    log.play("bob", *line[:-1], pause=1)
    log.play("ann", *line, pause=1)
    log.play("bob", line[-1], pause=1)
    assert log.seat("bob").score > log.seat("ann").score
    [found] = call_each(TURNS, [case(log)], **MODULES)
    assert found["leads"][-1] == [0, 0, 40 + len(line)]


def test_a_racer_who_is_behind_only_by_lag_never_loses_the_lead():
    seed, line = winnable("munger")
    log = Log(Settings("munger"), seed)
    log.start("ann", "bob")
    for move in line:
        log.play("ann", move, pause=1000)
        log.play("bob", move, pause=50, round_trip_ms=200)
    [found] = call_each(TURNS, [case(log)], **MODULES)
    assert found["leads"] == []
