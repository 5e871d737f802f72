from samedeal.features.results.effort import different_moves
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Undo
from samedeal.rules import legal_moves
from tests.records.logs import Log
from tests.support.deals import winnable


def test_the_cells_count_as_one_pile():
    log = Log(Settings("freecell", undo="free"))
    log.start("ann", "bob")
    log.play("ann", "t1-c1", Undo, "t1-c2", Undo, "t1-c3", Undo, "t2-c3")
    assert different_moves(log.seat("ann")) == 2


def test_the_foundations_of_a_suit_count_as_one_pile():
    seed, line = winnable("double-minerva")
    log = Log(Settings("double-minerva", undo="free"), seed)
    log.start("ann", "bob")
    for move in line:
        if len(homes := [m for m in legal_moves(log.seat("ann").table) if m.target[0] == "f"]) > 1:
            break
        log.play("ann", move)
    before = different_moves(log.seat("ann"))
    log.play("ann", homes[0], Undo, homes[1])
    assert homes[0].source == homes[1].source
    assert different_moves(log.seat("ann")) == before + 1
