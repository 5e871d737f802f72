"""How many deals are found ahead."""

import pytest

from samedeal.features.deals.search import Kind
from samedeal.features.tournaments.deals import MOST_AHEAD, deals_needed
from samedeal.protocol.tournaments import RoundSettings
from samedeal.tournament.commands import NoteOpened, PlanRound
from samedeal.tournament.events import RoundPlan
from tests.tournament.playing import Driven

MUNGER, MARTHA = Kind("munger", "fair"), Kind("martha", "hard")


def field(size):
    return [f"p{number}" for number in range(size)]


@pytest.mark.parametrize(
    ("entrants", "rules", "deals"),
    [
        (0, {}, 0),
        (1, {"kind": "knockout"}, 0),
        (64, {}, 1),
        (65, {}, 2),
        (2, {"kind": "knockout", "best_of": 7}, 7),
        (5, {"kind": "knockout", "best_of": 3}, 3),
        (8, {"kind": "knockout", "best_of": 3}, 12),
        (500, {"kind": "knockout", "best_of": 7}, MOST_AHEAD),
    ],
)
def test_the_first_round_is_provided_for(entrants, rules, deals):
    assert deals_needed(Driven(field(entrants), **rules).state).total() == deals


def test_a_running_knockout_needs_its_later_races_and_its_next_round():
    cup = Driven(field(7), "knockout", best_of=3)
    cup.do("boss", PlanRound(2, RoundPlan(RoundSettings("martha", deal="hard"), None)))
    assert deals_needed(cup.start().state) == {MUNGER: 9, MARTHA: 6}
    for _, fixture in cup.state.open_fixtures():
        cup.do(None, NoteOpened(fixture.number, f"race{fixture.number}"))
    assert deals_needed(cup.state) == {MUNGER: 6, MARTHA: 6}


def test_a_named_seed_needs_none_and_a_final_one():
    cup = Driven(field(200), final=8)
    cup.do("boss", PlanRound(1, RoundPlan(RoundSettings("munger", deal="any"), "seed")))
    assert deals_needed(cup.state) == {}
    assert deals_needed(cup.start().state) == {MUNGER: 1}
