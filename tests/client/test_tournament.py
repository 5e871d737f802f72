"""A tournament's session and its words, on what the server's own code would send."""

from samedeal.features.tournaments.updates import streamed, update
from samedeal.protocol.tournaments import TournamentSnapshot, You
from samedeal.tournament.commands import (
    End,
    Enter,
    NoteOpened,
    Pause,
    Remove,
    StartRound,
    VoidRound,
    Withdraw,
)
from samedeal.tournament.transitions import begin, evolve
from samedeal.tournament.views import named, parts_of
from tests.client.messages import plain
from tests.client.node import call_each
from tests.tournament.playing import START, Driven

FOLLOW = """(steps) => {
  let socket;
  globalThis.WebSocket = class { static OPEN = 1; readyState = 1;
    constructor() { socket = this; } send() {} close() {} };
  const host = { origin: "http://site", player: () => null, watch() {} };
  const session = new net.TournamentSession(host, "cup");
  const heard = [];
  session.subscribe(({ type }) => heard.push(type));
  const states = steps.map((messages) => {
    for (const message of messages) socket.onmessage({ data: JSON.stringify(message) });
    return session.tournament;
  });
  session.close();
  return { states, heard };
}"""


def parts(state):
    return streamed(parts_of("cup", state, {player: player for player in named(state)}))


def follow(steps):
    [answer] = call_each(FOLLOW, [(plain(steps),)], net="net/tournament.js")
    return answer


def told(cup, viewer, every):
    """What is sent after each burst of events, and the snapshot that it should add up to."""
    state = begin(cup.events[0])
    old = parts(state)
    yield [TournamentSnapshot(1, START, old.view(viewer))], old.view(viewer)
    for event in cup.events[1:]:
        state = evolve(state, event)
        if event.seq % every == 0 or event is cup.events[-1]:
            new = parts(state)
            changes = update(event.seq, old, new)
            yield [*([changes] if changes else []), You(new.entries.get(viewer))], new.view(viewer)
            old = new


def played(players, kind, **rules):
    cup = Driven(players, kind, **rules)
    cup.do(players[1], Withdraw())
    while not cup.state.over:
        scores = {
            player: (index * 37 + cup.state.seq) % 101 for index, player in enumerate(players)
        }
        cup.start().race(scores)
    return cup


def test_a_tournament_kept_current_by_messages_is_the_one_that_a_snapshot_would_give():
    crowd = [f"p{number}" for number in range(140)]
    for cup, every in [
        (played(crowd[:70], "points", rounds=2, final=4), 3),
        (played(crowd[:6], "knockout"), 1),
        (played(crowd, "knockout"), 40),
    ]:
        steps, expected = zip(*told(cup, "p0", every), strict=True)
        assert follow(steps)["states"] == plain(expected)


def test_a_message_of_another_kind_reaches_subscribers_and_changes_nothing():
    view = parts(Driven("ab").state).view("a")
    answer = follow([[TournamentSnapshot(3, START, view)], [{"type": "chat", "text": "Hi"}]])
    assert answer == {"states": plain([view, view]), "heard": ["snapshot", "connection", "chat"]}


def opened(cup):
    for _, fixture in cup.state.open_fixtures():
        cup.do(None, NoteOpened(fixture.number, f"race{fixture.number}"))
    return cup


def after(cup, player, command):
    cup.do(player, command)
    return cup


def test_every_viewer_is_told_what_happens_next():
    def points(players="abc"):
        return Driven(players, rounds=3)

    def knockout():
        return Driven("abc", "knockout").start(a=3, b=2, c=1)

    both = {"a": 2, "b": 1}
    waiting = "Waiting for the organiser to start"
    cases = [
        (points(), None, f"Join to race. {waiting} round 1."),
        (points(), "a", f"You are in. Keep this page open. {waiting} round 1."),
        (points("a"), "boss", "Share the link or add bots: a round needs two entrants."),
        (points().start(), "a", "Finding the deal for your race…"),
        (
            after(opened(points().start()), "z", Enter()),
            "z",
            "You came after this round began, and race in the next. Waiting for round 1 to end.",
        ),
        (
            after(points().start().race(both), "boss", Pause(True)),
            "a",
            "The tournament is paused before round 2.",
        ),
        (
            points().start().race(both).start().race(both),
            "c",
            "You were not there, so you are marked absent. Come back to race again. "
            f"{waiting} round 3.",
        ),
        (
            after(points(), "boss", Remove("a")),
            "a",
            f"The organiser has removed you. You can still watch. {waiting} round 1.",
        ),
        (
            after(points().start().race(both), "boss", VoidRound(1)),
            "boss",
            "The results of round 1 are void. Start the replay when everybody is in.",
        ),
        (
            after(points().start().race(both), "boss", End()),
            "b",
            "The tournament ended early. You came 2nd of 3.",
        ),
        (
            opened(Driven("abc", final=2).start().race(both).start()),
            "c",
            "You are not in the final. Racing now: the final.",
        ),
        (
            Driven("abc", final=2).start().race(both),
            "b",
            f"As things stand, you are in the final. {waiting} the final.",
        ),
        (
            Driven("abc", final=2).start().race(both),
            "c",
            f"Only the best 2 go on. As things stand, you are not among them. {waiting} the final.",
        ),
        (
            after(Driven("abc", final=2).start().race(both), "a", Withdraw()),
            "c",
            f"As things stand, you are in the final. {waiting} the final.",
        ),
        (
            Driven("abc", final=2).start().race({"a": 2, "b": 1, "c": 1}),
            "c",
            f"You are level at the cut for the final, so the lot decides. {waiting} the final.",
        ),
        (
            Driven([f"p{number}" for number in range(70)], final=64).start().race({"p0": 1}),
            "p9",
            f"Only the best 64 go on. {waiting} the final.",
        ),
        (
            after(Driven("a", starts_at=START), None, StartRound(1, {})),
            "a",
            "The tournament was cancelled, with too few entrants.",
        ),
        (
            opened(knockout()),
            "a",
            "You have a bye, and are through. Waiting for the semi-finals to end.",
        ),
        (knockout().race({"b": 2, "c": 1}), "b", f"You are through. {waiting} the final."),
        (
            knockout().race({"b": 2, "c": 1}),
            "c",
            f"You went out in the semi-finals. {waiting} the final.",
        ),
    ]
    asked = [
        (plain(parts(cup.state).view(viewer)), {"organiser": viewer == "boss", "now": START})
        for cup, viewer, _ in cases
    ]
    said = call_each("next.nextStep", asked, next="components/tournament/next-step.js")
    assert said == [{"text": text, "at": None} for _, _, text in cases]


def test_nobody_is_promised_a_round_that_may_not_come():
    left_out = {"now": START, "seat": {"state": "left_out"}}
    cases = [
        (Driven("a", starts_at=START + 1), {"now": START}),
        (Driven("ab", starts_at=START + 1), {"now": START}),
        (opened(Driven("abc", rounds=2).start()), left_out),
        (opened(Driven("abc", final=2).start()), left_out),
    ]
    asked = [(plain(parts(cup.state).view("a")), viewer) for cup, viewer in cases]
    said = call_each("next.nextStep", asked, next="components/tournament/next-step.js")
    alone, pair, before_round, before_final = (each["text"] for each in said)
    assert alone == f"{pair} Without two entrants by then, the tournament ends."
    assert before_round == f"{before_final} Stay for the next."
