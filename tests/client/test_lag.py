"""When the browser calls a win safe."""

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from tests.client.messages import seen_by
from tests.client.node import call_each
from tests.records.logs import Log
from tests.support.deals import winnable


def test_a_win_may_be_beaten_until_the_rivals_net_clock_has_passed_it():
    seed, line = winnable("munger")
    log = Log(Settings("munger"), seed)
    log.start("ann", "bob")
    log.play("bob", *["draw"] * 5, pause=1000, round_trip_ms=200)
    log.play("ann", *line, pause=0)
    cases = [(seen_by(log.race, None)["race"], log.now + later) for later in (0, 1300, 1301)]
    log.play("bob", Stop, pause=0)
    cases.append((seen_by(log.race, None)["race"], log.now))

    ask = "(race, now) => lag.mayBeBeaten(race, race.seats[0], now)"
    assert call_each(ask, cases, lag="components/lag.js") == [True, True, False, False]
