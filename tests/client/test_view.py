"""A race kept current by messages is the race that a new snapshot would give."""

from samedeal.protocol.to_client import Away, Rematch, Renamed, RoundTrips, Watching
from tests.client.messages import GAME, changes, close_race, plain, seen_by, told
from tests.client.node import call_each
from tests.records.logs import eventful

FOLLOW = """(game, you, race, steps) => steps.map((messages) => {
  const before = JSON.stringify(race);
  const next = messages.reduce((each, message) => view.evolve(each, message, { game, you }), race);
  if (JSON.stringify(race) !== before) throw new Error("The earlier race was changed.");
  return (race = next);
})"""


def follow(*cases):
    return call_each(FOLLOW, [(GAME, *case) for case in cases], view="net/view.js")


def shown(race):
    """Without `scored_ms`, which no page reads, and the board of a seat that has ended."""
    unused = {"scored_ms", "board", "undoable"}
    seats = [
        {k: v for k, v in seat.items() if k not in (unused if seat["time_ms"] else {"scored_ms"})}
        for seat in race["seats"]
    ]
    return race | {"seats": seats}


def test_a_spectator_follows_a_race_from_its_lobby_to_its_result():
    for log in (eventful(), close_race(3)):
        steps = list(changes(log))
        first = seen_by(steps[0][0], None)["race"]
        [races] = follow((None, first, [plain(told(step, sighted=True)) for step in steps]))
        expected = [seen_by(race, None)["race"] for _, _, race in steps]
        assert list(map(shown, races)) == list(map(shown, expected))


def test_a_racer_keeps_its_own_board_and_only_its_rivals_progress():
    steps = [step for step in changes(eventful()) if step[0].starts_at]
    steps = [step for step in steps if step[2].seats[0].status == "racing"]
    messages = [plain(told(step, sighted=getattr(step[1], "seat", 0) == 0)) for step in steps]
    [races] = follow((0, seen_by(steps[0][0], "ann")["race"], messages))
    assert list(map(shown, races)) == [shown(seen_by(step[2], "ann")["race"]) for step in steps]
    assert [bool(seat["board"]) for seat in races[-1]["seats"]] == [True, False, False]


def test_messages_that_report_no_event_apply_and_an_unknown_one_is_ignored():
    start = seen_by(eventful().race, None)["race"]
    news = plain(
        [Renamed("bob", "Rob"), Watching(7), Rematch("next"), Away([2]), RoundTrips({2: 40})]
    )
    [[race, later]] = follow((None, start, [news, [{"type": "from_a_newer_server"}]]))
    assert (race["watching"], race["rematch"]) == (7, "next")
    assert [(s["name"], s["away"]) for s in race["seats"]] == [
        ("ann", False),
        ("Rob", True),
        ("cy", False),
    ]
    assert {each["name"] for each in race["standings"]} == {"ann", "Rob", "cy"}
    assert [s["round_trip_ms"] for s in race["seats"]] == [None, 40, None]
    assert later == race
