"""What those who can see cards write, or call themselves, changes nothing that a racer is sent."""

import asyncio

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from samedeal.features.chat.audience import ChatAudience
from samedeal.features.chat.lines import EVERYBODY, MOST_KEPT, Line, RaceGuard, surplus
from samedeal.features.chat.rules import Moderation, rules_of, terms_of
from samedeal.features.tournaments.guard import UNKNOWN, TournamentGuard, key_of
from samedeal.live.audience import RaceAudience
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection
from samedeal.protocol.to_server import Ready
from samedeal.protocol.tournaments import RoundSettings
from samedeal.race.commands import Cancel, Join
from samedeal.race.events import Assignment
from samedeal.tournament.commands import End, NoteEnded, NoteOpened, PlanRound, VoidRound
from samedeal.tournament.events import RoundPlan
from samedeal.tournament.races import outcome_of
from tests.race.playing import Driven
from tests.race.test_secrecy import Recorder
from tests.tournament import playing

RACERS = ["a", "b", "c"]
EVERYONE = [*RACERS, "host", "fan"]
STEPS = st.lists(
    st.tuples(st.sampled_from(["say", "say", "flood", "rename", "stop"]), st.sampled_from(EVERYONE))
    | st.just(("sync", None)),
    max_size=12,
)


class Evening(Chats):
    """A race and the finished one before it, each with a socket of the viewer's. No Redis."""

    def __init__(self, watch, viewer):
        self.race = Driven(seats=3, watch=watch).started(*RACERS)
        self.names = {player: player.title() for player in EVERYONE}
        self.chat, self.lines = ChatAudience(), []
        self.running, self.earlier = (RaceAudience(each, lambda: 0, self) for each in ("r", "e"))
        self.finished = Driven(seats=1).started("c").play("c", "stop").race
        self.earlier.set_names(dict(self.names), self.finished)
        self.sockets = [Connection(None, Recorder(), viewer, False) for _ in range(2)]
        self.chat.audiences = {self.running, self.earlier}
        self.sync()

    def follow(self, audience, race):
        if audience is self.running:
            guard = RaceGuard("r", race)
            public = [line for line in self.lines if guard.readers(line) is EVERYBODY]
            moderation = Moderation(silenced={"fan": self.names["fan"]})
            self.chat.show_rules(rules_of(terms_of(race, False, 0), moderation, public))
            self.chat.show_lines(self.lines, guard)

    def complete(self, audience, snapshot, viewers):
        return self.chat.complete(snapshot, viewers)

    def racing(self, player):
        return player in self.race.race.seat_of and self.race.seat(player).status == "racing"

    def write(self, player, line_id):
        guard = RaceGuard("r", self.race.race)
        dropped = surplus(self.lines, guard)
        self.lines = [line for line in self.lines if line.id not in dropped]
        self.lines.append(Line(line_id, 0, player, self.names[player], "7H", guard.holds(player)))
        self.follow(self.running, self.race.race)

    def sync(self):
        self.running.set_names(dict(self.names), self.race.race)
        self.running.welcome(self.sockets[0], self.race.race)
        self.earlier.welcome(self.sockets[1], self.finished)

    def do(self, player, command):
        shown = len(self.race.changes)
        self.race.do(player, command)
        for change in self.race.changes[shown:]:
            self.running.publish(*change)

    def play(self, steps, takes_part):
        """Nobody stops who would end the race, so `a` is still racing afterwards."""
        for number, (step, player) in enumerate(steps):
            if step == "sync":
                self.sync()
            elif step == "stop":
                if player != "a" and self.racing(player):
                    self.do(player, "stop")
            elif takes_part(self, player) and step == "rename":
                self.names[player] = f"Play the {number}H"
            elif takes_part(self, player):
                for each in range(MOST_KEPT + 1 if step == "flood" else 1):
                    self.write(player, f"{number}-{each}")
        self.sync()
        return self

    async def sent(self):
        await asyncio.sleep(0)
        return [socket.link.messages for socket in self.sockets]


def is_racing(evening, player):
    return evening.racing(player)


def has_not_stopped(evening, player):
    return evening.racing(player) or player not in RACERS


@pytest.mark.parametrize(
    ("watch", "viewer", "heard"),
    [("live", "a", is_racing), ("sealed", "a", is_racing), ("sealed", None, has_not_stopped)],
)
@settings(max_examples=25)
@given(steps=STEPS)
@example(steps=[("say", "a"), ("stop", "b"), ("rename", "b"), ("flood", "b"), ("flood", "fan")])
@example(steps=[("rename", "host"), ("rename", "fan"), ("say", "fan"), ("say", "host")])
async def test_a_viewer_is_sent_the_same_as_if_those_who_see_cards_had_done_nothing(
    watch, viewer, heard, steps
):
    everybody = Evening(watch, viewer).play(steps, lambda *_: True)
    only_heard = Evening(watch, viewer).play(steps, heard)
    assert await everybody.sent() == await only_heard.sent()


@pytest.mark.parametrize("ending", ["stop", Cancel()])
@pytest.mark.parametrize("watch", ["live", "sealed"])
@settings(max_examples=15)
@given(steps=STEPS, viewer=st.sampled_from([*EVERYONE, None]))
async def test_in_the_end_every_socket_has_been_sent_every_line_once(watch, ending, steps, viewer):
    evening = Evening(watch, viewer).play(steps, lambda *_: True)
    for player in filter(evening.racing, RACERS):
        evening.do(player if ending == "stop" else "host", ending)
    kept = {line.id for line in evening.lines}

    assert evening.race.race.over
    for messages in await evening.sent():
        plain = [each["id"] for each in messages if each["type"] == "chat" and "held" not in each]
        assert sorted(each for each in plain if each in kept) == sorted(kept)


def test_a_copy_of_the_race_from_before_its_start_shows_a_line_to_its_author_alone():
    line = Line("1-0", 1, "fan", "Fan", "7H", held_by="r")
    readers = RaceGuard("r", Driven().race).readers(line)
    assert [each for each in [*EVERYONE, None] if each in readers] == ["fan"]


ENTRANTS = ["a", "b", "c", "d"]
CUP_STEPS = st.lists(
    st.tuples(
        st.sampled_from(["say", "say", "flood", "deal", "stop", "look"]),
        st.sampled_from([*ENTRANTS, "boss", "fan"]),
    ),
    max_size=14,
)


class Round(Chats):
    """Two matches, on a node that hears of a race only when it looks. No Redis.

    The viewer has a socket on an earlier race, which gets what every socket of theirs does.
    """

    def __init__(self, watch, seed, viewer):
        self.cup = playing.Driven(ENTRANTS, "knockout")
        self.cup.do("boss", PlanRound(1, RoundPlan(RoundSettings("munger", watch=watch), seed)))
        self.groups, self.races, self.progress = {}, {}, {}
        for group, fixture in self.cup.start().state.open_fixtures():
            assignment = Assignment("cup", 1, fixture.number, group.players, 2)
            race = Driven(plan={"assignment": assignment}, seats=2, watch=watch)
            self.groups |= dict.fromkeys(group.players, group)
            self.races |= dict.fromkeys(group.players, race)
        self.chat, self.lines = ChatAudience(), []
        self.earlier = RaceAudience("e", lambda: 0, self)
        self.earlier.set_names({"c": "C", "host": "Host"}, Driven().race)
        self.socket = Connection(None, Recorder(), viewer, False)
        self.chat.audiences = {self.earlier}
        self.sync()

    def complete(self, audience, snapshot, viewers):
        return self.chat.complete(snapshot, viewers)

    def sync(self):
        self.earlier.welcome(self.socket, Driven(seats=1).started("c").play("c", "stop").race)

    def show(self):
        self.chat.show_lines(self.lines, TournamentGuard(self.cup.state, self.progress))

    def status(self, player):
        race = self.races.get(player)
        return race.seat(player).status if race and race.race.dealt_out else None

    def look(self, player, progress, newest_at=0):
        if group := self.groups.get(player):
            known = progress.get(key_of(group), UNKNOWN)
            progress[key_of(group)] = known.after(self.races[player].race, newest_at)
        return progress

    def write(self, player, at, count):
        """On another node, which knows only the author's race."""
        guard = TournamentGuard(self.cup.state, self.look(player, {}))
        for each in range(count):
            dropped = surplus(self.lines, guard)
            self.lines = [line for line in self.lines if line.id not in dropped]
            self.lines.append(Line(f"{at}-{each}", at, player, "", "7H", guard.holds(player)))
        self.show()

    def deal(self, player, at):
        if player in self.races and not self.status(player):
            self.races[player].now = at
            for command in (Join(), Ready()):
                for each in self.groups[player].players:
                    self.races[player].do(each, command)

    def stop(self, player):
        race = self.races[player].play(player, "stop").race
        if race.over:
            number = race.created.assignment.number
            self.cup.do(None, NoteOpened(number, "race"))
            self.cup.do(None, NoteEnded(number, "race", outcome_of(race), False))

    def play(self, steps, heard):
        """`a` never stops. Racers do not flood, since all racers' lines are kept together."""
        for number, (step, player) in enumerate(steps, 1):
            at = playing.START + 2000 * number
            if step == "deal":
                self.deal(player, at)
            elif step == "stop" and player != "a" and self.status(player) == "racing":
                self.stop(player)
            elif step == "look":
                self.look(player, self.progress, at)
                self.show()
            elif step in ("say", "flood") and heard(self, player):
                floods = step == "flood" and self.status("a") and not self.is_playing(player)
                self.write(player, at, MOST_KEPT + 1 if floods else 1)
        self.sync()
        return self

    def is_playing(self, player):
        return player in ENTRANTS and self.status(player) in (None, "racing")

    async def sent(self):
        await asyncio.sleep(0)
        return self.socket.link.messages


def knows_no_more_than_a(played, player):
    rival = player in played.groups["a"].players and played.status(player) == "racing"
    return rival or not played.status("a")


def has_not_stopped_in_the_race_of_a(played, player):
    return player not in played.groups["a"].players or played.is_playing(player)


@pytest.mark.parametrize(
    ("watch", "seed", "viewer", "heard"),
    [
        ("live", None, "a", knows_no_more_than_a),
        ("sealed", None, "a", knows_no_more_than_a),
        ("sealed", None, None, has_not_stopped_in_the_race_of_a),
        ("live", "one deal", "a", lambda _, player: player == "a"),
        ("sealed", "one deal", "a", lambda _, player: player == "a"),
        ("sealed", "one deal", None, lambda _, player: player not in ENTRANTS),
    ],
)
@settings(max_examples=25)
@given(steps=CUP_STEPS)
@example(steps=[(step, each) for step in ("deal", "say", "stop", "say") for each in ENTRANTS])
@example(steps=[("deal", "a"), ("say", "a"), ("say", "b"), ("flood", "fan"), ("look", "a")])
async def test_a_tournament_tells_no_more_than_a_race_does(watch, seed, viewer, heard, steps):
    # Lines that came before the deal look like later ones to a node that has not read the race.
    if viewer is None or any(step == "flood" for step, _ in steps):
        steps = [("deal", "a"), *steps]
    everybody = Round(watch, seed, viewer).play(steps, lambda *_: True)
    only_heard = Round(watch, seed, viewer).play(steps, heard)
    assert await everybody.sent() == await only_heard.sent()


@pytest.mark.parametrize("ending", [None, VoidRound(1), End()])
@settings(max_examples=15)
@given(
    steps=CUP_STEPS,
    viewer=st.sampled_from([*ENTRANTS, "fan", None]),
    watch=st.sampled_from(["live", "sealed"]),
    seed=st.sampled_from([None, "one deal"]),
)
async def test_however_a_round_ends_every_line_is_sent_once(ending, steps, viewer, watch, seed):
    played = Round(watch, seed, viewer).play(steps, lambda *_: True)
    if ending:
        played.cup.do("boss", ending)
    else:
        played.cup.race({"a": 4, "b": 3, "c": 2, "d": 1})
    played.show()

    kept, sent = {line.id for line in played.lines}, await played.sent()
    plain = [each["id"] for each in sent if each["type"] == "chat" and "held" not in each]
    assert sorted(each for each in plain if each in kept) == sorted(kept)
