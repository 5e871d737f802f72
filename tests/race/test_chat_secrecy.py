"""What those who can see cards write, or call themselves, changes nothing that a racer is sent."""

import asyncio

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from samedeal.features.chat.audience import ChatAudience
from samedeal.features.chat.lines import EVERYBODY, MOST_KEPT, Guard, Line, surplus
from samedeal.features.chat.rules import Moderation, rules_of
from samedeal.live.audience import RaceAudience
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection
from samedeal.race.commands import Cancel
from tests.race.playing import Driven
from tests.race.test_secrecy import Recorder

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
            guard = Guard("r", race)
            public = [line for line in self.lines if guard.readers(line) is EVERYBODY]
            moderation = Moderation(silenced={"fan": self.names["fan"]})
            self.chat.show_rules(rules_of(race, False, moderation, public, 0))
            self.chat.show_lines(self.lines, guard)

    def complete(self, audience, snapshot, viewers):
        return self.chat.complete(snapshot, viewers)

    def racing(self, player):
        return player in self.race.race.seat_of and self.race.seat(player).status == "racing"

    def write(self, player, line_id):
        guard = Guard("r", self.race.race)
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
    readers = Guard("r", Driven().race).readers(line)
    assert [each for each in [*EVERYONE, None] if each in readers] == ["fan"]
