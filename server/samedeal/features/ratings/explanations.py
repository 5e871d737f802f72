"""The rules of ratings in a player's words."""

from samedeal.features.ratings.model import WIDEST_LEAD
from samedeal.features.ratings.settling import (
    MATCHES_TO_SETTLE,
    MOST_AGAINST_ONE_RIVAL,
    OTHERS_A_RIVAL_HAS_MET,
    matches_to_settle,
)
from samedeal.features.results.effort import MOVES_OF_REAL_PLAY
from samedeal.features.results.result import Discount, Run, Uncounted

WHAT_SETTLES = (
    f"A rating settles after {MATCHES_TO_SETTLE} matches in which both players made at least "
    f"{MOVES_OF_REAL_PLAY} different moves. A provisional rival must have played such a match "
    f"with {OTHERS_A_RIVAL_HAS_MET} other people, and at most {MOST_AGAINST_ONE_RIVAL} matches "
    "with one rival count."
)

_DISCOUNTS: dict[Discount, str] = {
    "rival_hardly_played": "The rival hardly played, so there was little or nothing to gain.",
    "wide_lead": (
        f"This match counted for less: a win lifts a rating at most {WIDEST_LEAD} above the "
        "loser's."
    ),
    "upset": f"This match counted for less: the ratings were more than {WIDEST_LEAD} apart.",
}
_AS_DUELS = "A larger race is rated as a match with each rival. This is about one of them."
_UNCOUNTED: dict[Uncounted, str] = {
    "hardly_played": f"the run had fewer than {MOVES_OF_REAL_PLAY} different moves",
    "rival_hardly_played": f"the rival made fewer than {MOVES_OF_REAL_PLAY} different moves",
    "new_rival": f"the rival had not yet played {OTHERS_A_RIVAL_HAS_MET} other people",
    "same_rival": f"{MOST_AGAINST_ONE_RIVAL} with this rival have counted already",
}


def explain(run: Run, racers: int = 2) -> list[str]:
    """Why a match moved a rating less than it could have, and what that still needs to settle."""
    notes = [_DISCOUNTS[run.discount]] if run.discount else []
    if left := run.after and matches_to_settle(run.after):
        matches = "match counts" if left == 1 else "matches count"
        notes.append(f"The rating is provisional until {left} more {matches} towards settling it.")
    if run.uncounted:
        notes.append(f"This match does not count towards that, since {_UNCOUNTED[run.uncounted]}.")
    if racers > 2 and (run.discount or run.uncounted):
        notes.insert(0, _AS_DUELS)
    return notes
