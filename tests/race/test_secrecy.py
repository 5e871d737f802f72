from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from samedeal.live.audience import RaceAudience
from samedeal.live.connection import Connection
from samedeal.protocol.errors import Refusal
from samedeal.race.policies import DAILY
from samedeal.race.secrecy import require_revealed
from samedeal.race.views import Context, race_view
from samedeal.rules import GAMES, legal_moves, shuffle
from samedeal.rules.cards import is_face_down
from tests.race.playing import START, Driven

NAMES = {"a": "Ann", "b": "Bob"}
HIDING_GAMES = [game.id for game in GAMES.values() if game.dealt_face_down]


class Recorder:
    def __init__(self):
        self.messages = []

    def send(self, parcel):
        self.messages += to_builtins(parcel.messages)


def sent_to(viewer, race):
    """Every message of a race that has not ended, with a snapshot and a refusal after each."""
    audience, link = RaceAudience("id", lambda: event.at), Recorder()
    connection = Connection(None, link, viewer, limited=False)
    audience.set_names(NAMES, race.race)
    for before, event, after in race.changes:
        audience.welcome(connection, before)
        audience.publish(before, event, after)
        audience.reject(connection, 1, Refusal("illegal_move", ""), after)
    return link.messages


def without_allowed_differences(messages):
    """The commitment, and the progress of the rival in seat 1."""
    for message in messages:
        if message["type"] == "snapshot":
            del message["race"]["commitment"]
            for seat in message["race"]["seats"][1:]:
                del seat["home"], seat["score"]
        elif message["type"] == "progress" and message["seat"] == 1:
            del message["home"], message["score"]
    return messages


def play_at_random(race, player, rng, count):
    """Commands that the player could choose from what it sees. Returns the cards that it saw."""
    seen = set()
    for step in range(count + 1):
        table = race.seat(player).table
        seen |= {card for pile in table.piles.values() for card in pile if not is_face_down(card)}
        moves = legal_moves(table.visible()) + ["undo"] * bool(race.seat(player).undoable)
        if moves and step < count:
            race.play(player, str(rng.choice(moves)))
    return seen


@settings(max_examples=40)
@given(st.sampled_from(HIDING_GAMES), st.sampled_from(["a", None]), st.integers(0, 10**6))
async def test_rearranging_unseen_cards_changes_nothing_that_a_viewer_is_sent(game, viewer, seed):
    def run(deck):
        race = Driven(deck, game=game, undo="free").started("a", "b")
        seen = play_at_random(race, "a", Random(seed), 12)
        if viewer is None:
            seen |= play_at_random(race, "b", Random(-seed), 6)
        elif GAMES[game].has_stock:
            race.play("b", *["draw"] * 13)
        return race, seen

    deck = shuffle(str(seed))
    race, seen = run(deck)
    unseen = [card for card in deck if card not in seen]
    rotated = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
    twin, _ = run(bytes(rotated.get(card, card) for card in deck))

    assert twin.race.dealt.deck != race.race.dealt.deck
    assert without_allowed_differences(sent_to(viewer, twin)) == without_allowed_differences(
        sent_to(viewer, race)
    )


def test_an_embargo_holds_until_the_last_possible_run_has_ended():
    race = Driven(seats=1, time_limit_s=10, plan={"policy": DAILY, "embargo_until": START + 50})
    race.started("a").play("a", "stop")
    lifts_at = START + 50 + 10_000

    def view(viewer, now):
        return race_view(race.race, viewer, Context("id", NAMES, now))

    assert race.race.created.start_by == START + 50
    assert view("a", lifts_at - 1).seats[0].board
    assert view("a", lifts_at - 1).reveal is view(None, lifts_at - 1).seats[0].board is None
    with pytest.raises(Refusal, match="may still play"):
        require_revealed(race.race, lifts_at - 1)
    assert view(None, lifts_at).reveal.seed == "example"
