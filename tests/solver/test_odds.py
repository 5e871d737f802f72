import pytest

from samedeal.solver.odds import odds_of, wilson_interval


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_wilson_intervals(successes, trials, interval):
    assert wilson_interval(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_an_unknown_deal_counts_as_lost_below_and_as_winnable_above():
    odds = odds_of("munger", ["winnable"] * 3 + ["unknown"] * 2 + ["lost"] * 5)
    assert (odds.deals, odds.winnable, odds.lost, odds.unknown) == (10, 3, 5, 2)
    assert odds.interval == (wilson_interval(3, 10)[0], wilson_interval(5, 10)[1])
