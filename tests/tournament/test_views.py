"""What an entrant is told of their own part."""

from samedeal.tournament.commands import Remove, Withdraw
from samedeal.tournament.views import parts_of
from tests.tournament.playing import Driven


def test_whoever_left_before_any_race_has_no_row_but_is_told_why():
    cup = Driven("abc")
    cup.do("a", Withdraw())
    cup.do("boss", Remove("b"))
    parts = parts_of("cup", cup.state, {player: player for player in [*"abc", "boss"]})
    own = [parts.view(player).you.standing for player in "abc"]
    assert [(row.status, row.place) for row in own] == [("withdrawn", 0), ("removed", 0), ("in", 1)]
    assert [row.player for row in parts.standings] == ["c"]
    assert parts.view("boss").you is None
