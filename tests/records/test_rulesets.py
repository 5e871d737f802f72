"""A released ruleset is frozen. `ruleset-N.zip` holds its records: never write it anew."""

from dataclasses import replace

import msgspec
import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.race.rulesets import RULESETS, Ruleset, latest_ruleset
from samedeal.records.verifier import examine
from samedeal.rules import GAMES, Game
from samedeal.rules.moves import DRAW
from tests.race.playing import Driven
from tests.records.frozen import frozen_records, frozen_win, records_in
from tests.records.logs import Log, eventful
from tests.release.frozen import RELEASES

FIRST = RULESETS[1]


class HighestScoreWins(Ruleset):
    def merit(self, seat):
        return (-seat.score,)


def faults(records):
    return {verdict.error.code for each in records if (verdict := examine(each).verdict).error}


def with_longer_stock(ruleset):
    spec = GAMES["munger"].spec
    piles = [
        msgspec.structs.replace(pile, passes=2) if pile.role == "stock" else pile
        for pile in spec.piles
    ]
    munger = Game("munger", "Munger", "", type(spec)(tuple(piles)))
    return replace(ruleset, games={**ruleset.games, "munger": munger})


def duel():
    """Both make the same move, Bob first, and Ann then takes back another."""
    log = Log(Settings("munger", undo="free"))
    log.start("ann", "bob")
    log.play("bob", "t2-t1", Stop)
    log.play("ann", "t2-t1", "draw", Undo, Stop)
    return log


@pytest.mark.parametrize("version", RULESETS)
def test_each_ruleset_has_valid_records_of_all_its_games(version):
    firsts = [record["events"][0] for record in frozen_records(version)]

    assert faults(frozen_records(version)) == set()
    assert {first["rules_version"] for first in firsts} == {RULESETS[version].version} == {version}
    assert {first["game"] for first in firsts if first["rules"]} == set(RULESETS[version].games)


@pytest.mark.parametrize(
    ("changed", "fault"),
    [
        (replace(FIRST, points_for_home=11), "wrong_standings"),
        (replace(FIRST, points_for_turning=4), "wrong_standings"),
        (replace(FIRST, points_for_second_left=2), "wrong_standings"),
        (replace(FIRST, undo_penalty=1), "wrong_standings"),
        (HighestScoreWins(**vars(FIRST)), "wrong_standings"),
        (replace(FIRST, early_start_after_ms=60_001), "not_racing"),
        (with_longer_stock(FIRST), "wrong_event"),
    ],
    ids=["home", "turning", "bonus", "undo", "ranking", "early start", "game"],
)
def test_a_change_to_a_released_ruleset_fails_its_records(monkeypatch, changed, fault):
    monkeypatch.setitem(RULESETS, 1, changed)

    assert faults(frozen_records()) == {fault}


@pytest.mark.parametrize("change", [{"credit_a_wait_ms": 299}, {"credit_a_run_ms": 9999}])
def test_a_change_to_the_credits_for_lag_fails_their_records(monkeypatch, change):
    monkeypatch.setitem(RULESETS, 2, replace(RULESETS[2], **change))

    assert faults(frozen_records(2))


def test_a_new_ruleset_judges_new_races_and_leaves_the_old_ones_valid(monkeypatch):
    def outcome(log):
        return [(each.player, each.place, each.score) for each in log.race.standings]

    old, version = duel(), latest_ruleset().version + 1
    changes = {"version": version, "points_for_turning": 7, "undo_penalty": 0}
    with monkeypatch.context() as patch:
        patch.setitem(
            RULESETS, version, with_longer_stock(HighestScoreWins(**vars(FIRST) | changes))
        )
        new = duel()
        released = [each for folder in RELEASES for each in records_in(folder / "records.zip")]

        assert outcome(old) == [("bob", 1, 5), ("ann", 2, 3)]
        assert outcome(new) == [("ann", 1, 7), ("bob", 1, 7)]
        assert new.events[0].rules.of("stock").passes == 2
        assert faults([new.signed(), old.signed(), *frozen_records(), *released]) == set()

    with pytest.raises(Refusal, match=f"rules_version {version}") as raised:
        examine(new.signed())
    assert raised.value.code == "unknown_version"


def test_the_games_and_scores_that_programs_get_are_the_latest_rulesets():
    ruleset, tables = latest_ruleset(), [seat.table for seat in eventful().race.seats.values()]

    assert ruleset.games == GAMES
    assert [table.score for table in tables] == [ruleset.score(table) for table in tables]


@pytest.mark.parametrize(
    ("change", "fault"), [({"passes": 2}, "wrong_event"), ({"burns": 3}, "malformed_event")]
)
def test_a_record_cannot_bring_rules_of_its_own(change, fault):
    record = duel().unsigned()
    piles = record["events"][0]["rules"]["piles"]
    next(pile for pile in piles if pile["role"] == "stock").update(change)

    assert faults([record]) == {fault}


@pytest.mark.parametrize(
    ("game", "undone"),
    [("canfield", {"refill", "short draw"}), ("klondike-3", {"short draw"})],
)
def test_the_records_of_the_third_ruleset_undo_its_new_kinds_of_move(game, undone):
    deal, commands = frozen_win(game)
    race, found = Driven(deal["seed"], game=game, undo="free").started("a", "b"), set()
    for command in commands:
        if command == "undo" and (last := race.seat("a").undo_stack):
            short = last.move == DRAW and 0 < last.turned_up < 3
            found |= {"refill"} if last.refilled else {"short draw"} if short else set()
        race.play("a", command)

    assert (found, commands[-1], race.seat("a").status) == (undone, "finish", "won")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"number": 618}, "not the number's"),
        ({"number": 0}, "numbered from 1"),
        ({"seed": "example"}, "not both"),
    ],
)
def test_a_records_number_must_be_that_of_its_deck(change, words):
    record = Log(Settings("freecell"), 617, known_deal=True).unsigned()
    record["events"][1] |= change
    error = examine(record).verdict.error

    assert (error.code, words in error.message) == ("wrong_deal", True)
