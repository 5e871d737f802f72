from itertools import takewhile
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from samedeal.live.audience import RaceAudience
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Start
from samedeal.race.commands import HandOn, Join, Remove, Resize
from samedeal.race.policies import DAILY
from samedeal.race.secrecy import require_revealed
from samedeal.race.views import Context, race_view
from samedeal.rules import GAMES, legal_moves, shuffle
from samedeal.rules.cards import is_face_down
from tests.race.playing import START, Driven
from tests.records.frozen import frozen_win

NAMES = {"a": "Ann", "b": "Bob", "c": "Cy", "host": "Hal"}
HIDING_GAMES = [game.id for game in GAMES.values() if game.dealt_face_down or game.has_stock]
TERMS = {
    "live": {},
    "sealed": {"watch": "sealed"},
    "embargoed": {"plan": {"policy": DAILY, "embargo_until": START + 10**6}},
}


class Recorder:
    def __init__(self):
        self.messages = []

    def measure(self, wanted):
        pass

    def send(self, parcel):
        self.messages += to_builtins(parcel.messages)


def sent_to(viewer, race):
    """The messages for each event, with a snapshot before them and a refusal after."""
    audience, link = RaceAudience("id", lambda: event.at, Chats()), Recorder()
    connection = Connection(None, link, viewer, limited=False)
    audience.set_names(NAMES, race.race)
    for before, event, after in race.changes:
        audience.welcome(connection, before)
        audience.publish(before, event, after)
        audience.reject(connection, 1, Refusal("illegal_move", ""), after)
    audience.welcome(connection, race.race)
    return link.messages


def before_the_reveal(messages):
    """Also without the commitment, which differs with any card."""
    hidden = list(takewhile(lambda message: not message.get("reveal"), messages))
    for message in hidden:
        if message["type"] == "snapshot":
            del message["race"]["commitment"]
    return hidden


def face_up(table):
    return {card for pile in table.piles.values() for card in pile if not is_face_down(card)}


def rearranged(deck, seen):
    """The last 30 cards of two packs are too deep to be drawn, so twins of seen cards move too."""
    places = [place for place, card in enumerate(deck) if card not in seen or place >= 74]
    moved = dict(zip(places, places[1:] + places[:1], strict=True))
    return bytes(deck[moved.get(place, place)] for place in range(len(deck)))


def play_at_random(race, player, rng, count):
    """Commands that the player could choose from what it sees. Returns the cards that it saw."""
    seen = set()
    for step in range(count + 1):
        table = race.seat(player).table
        seen |= face_up(table)
        moves = legal_moves(table.visible()) + ["undo"] * bool(race.seat(player).undoable)
        if moves and step < count:
            race.wait(100).do(player, str(rng.choice(moves)), round_trip_ms=50)
    return seen


@pytest.mark.parametrize(
    ("terms", "stage", "viewer", "shown"),
    [
        ("live", "racing", "a", "a"),
        ("live", "racing", None, "ab"),
        ("live", "a stopped", "a", "ab"),
        ("live", "timed out", "a", "a"),
        ("sealed", "a stopped", "a", "a"),
        ("sealed", "a stopped", None, ""),
        ("sealed", "both stopped", "a", "a"),
        ("sealed", "timed out", None, ""),
        ("embargoed", "both stopped", "a", "a"),
        ("embargoed", "timed out", "a", "a"),
        ("embargoed", "both stopped", None, ""),
    ],
)
@settings(max_examples=8)
@given(game=st.sampled_from(HIDING_GAMES), seed=st.integers(0, 10**6))
async def test_rearranging_unseen_cards_changes_nothing_that_a_viewer_is_sent(
    terms, stage, viewer, shown, game, seed
):
    """The viewer may see the boards of the racers in `shown`, until the deal is revealed."""

    def run(deck):
        race, seen = Driven(deck, game=game, undo="free", **TERMS[terms]), set()
        if hosted := race.race.host:
            race.do("host", Resize(3))
            race.do("c", Join())
            race.do("host", Remove(0))
        race.started("a", "b")
        if hosted:
            race.do("host", Start())
            race.do("host", HandOn("b"))
        for player in "ab":
            if player in shown:
                seen |= play_at_random(race, player, Random(f"{player}{seed}"), 10)
            elif GAMES[game].has_stock:
                race.play(player, *["draw"] * 13, "undo")  # These are legal on any deck.
        for player in {"a stopped": "a", "both stopped": "ab"}.get(stage, ""):
            race.play(player, "stop")
        return race.wait(600_000 if stage == "timed out" else 0), seen

    deck = shuffle(str(seed), GAMES[game].packs)
    race, seen = run(deck)
    twin, _ = run(rearranged(deck, seen))
    sent, revealed = sent_to(viewer, race), terms != "embargoed" and race.race.over

    assert twin.race.dealt.deck != race.race.dealt.deck
    assert race.race.over == (stage in ("both stopped", "timed out"))
    assert ({"host", "lobby"} <= {message["type"] for message in sent}) == (terms != "embargoed")
    assert any(message.get("reveal") for message in sent) == revealed
    assert before_the_reveal(sent_to(viewer, twin)) == before_the_reveal(sent)


def test_an_embargo_holds_until_the_last_possible_run_has_ended():
    race = Driven(seats=1, time_limit_s=10, plan={"policy": DAILY, "embargo_until": START + 50})
    race.started("a").play("a", "stop")
    lifts_at = START + 50 + 10_000 + race.race.ruleset.credit_a_run_ms

    def view(viewer, now):
        return race_view(race.race, viewer, Context("id", NAMES, now))

    assert race.race.created.start_by == START + 50
    assert view("a", lifts_at - 1).seats[0].board
    assert view("a", lifts_at - 1).reveal is view(None, lifts_at - 1).seats[0].board is None
    with pytest.raises(Refusal, match="may still play"):
        require_revealed(race.race, lifts_at - 1)
    assert view(None, lifts_at).reveal.seed == "example"


@pytest.mark.parametrize("game", ["canfield", "klondike-3", "double-minerva"])
@pytest.mark.parametrize("viewer", ["a", "b", None])
async def test_refills_draws_and_twins_tell_nothing_of_the_cards_below(game, viewer):
    deal, commands = frozen_win(game)
    rules = GAMES[game]

    def run(deck):
        """Until it has drawn and, where piles refill, has undone a refill."""
        race = Driven(deck, game=game, undo="free").started("a", "b")
        seen, drawn, refilled = face_up(race.race.opening), False, not rules.tableau_spec.refills
        for command in commands:
            last = race.seat("a").undo_stack
            drawn |= command == "draw"
            refilled |= command == "undo" and last.refilled
            seen |= face_up(race.play("a", command).seat("a").table)
            if drawn and refilled:
                break
        return race, seen

    deck = shuffle(deal["seed"], rules.packs)
    race, seen = run(deck)
    twin, _ = run(rearranged(deck, seen))
    sent = sent_to(viewer, race)
    revealed = [len(message["revealed"]) for message in sent if message["type"] == "moved"]

    assert twin.race.dealt.deck != race.race.dealt.deck
    assert max(revealed, default=0) == (0 if viewer == "b" else rules.draws)
    assert before_the_reveal(sent_to(viewer, twin)) == before_the_reveal(sent)
