"""When a rating is settled: after enough matches that two established players both played."""

from msgspec.structs import replace

from samedeal.features.results.effort import effort
from samedeal.features.results.result import Rating, Run, Uncounted

MATCHES_TO_SETTLE = 10
# A club of four is the smallest that can meet both of these.
MOST_AGAINST_ONE_RIVAL = 4
OTHERS_A_RIVAL_HAS_MET = 2


def matches_to_settle(rating: Rating) -> int:
    return max(MATCHES_TO_SETTLE - (rating.races - rating.uncounted), 0)


def provisional(rating: Rating) -> bool:
    return matches_to_settle(rating) > 0


def why_uncounted(run: Run, own: Rating, rival: Run, theirs: Rating) -> Uncounted | None:
    """None if the match helps to settle the rating `own`, or if that is settled already."""
    if not provisional(own):
        return None
    if effort(run.different_moves) < 1:
        return "hardly_played"
    if effort(rival.different_moves) < 1:
        return "rival_hardly_played"
    if provisional(theirs) and _others_met(theirs, run.player) < OTHERS_A_RIVAL_HAS_MET:
        return "new_rival"
    if own.counted_against.count(rival.player) >= MOST_AGAINST_ONE_RIVAL:
        return "same_rival"
    return None


def _others_met(rating: Rating, besides: str) -> int:
    """The first ruleset kept no rivals, so each of its matches is taken for another one."""
    under_first_ruleset = rating.races - rating.uncounted - len(rating.counted_against)
    return len(set(rating.met) - {besides}) + under_first_ruleset


def count_match(rating: Rating, rival: str, uncounted: Uncounted | None) -> Rating:
    rating = replace(rating, races=rating.races + 1, uncounted=rating.uncounted + bool(uncounted))
    if not provisional(rating):
        return replace(rating, met=(), counted_against=())
    if uncounted in ("hardly_played", "rival_hardly_played"):
        return rating
    # One more than is needed, since one of them may be the player who asks.
    met = tuple(dict.fromkeys((*rating.met, rival)))[: OTHERS_A_RIVAL_HAS_MET + 1]
    counted = rating.counted_against if uncounted else (*rating.counted_against, rival)
    return replace(rating, met=met, counted_against=counted)
