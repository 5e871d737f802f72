"""The route for a finished race's review."""

from samedeal.features.reviews.reviewer import Reviewer, drop_review
from samedeal.live.effects import OnArchive
from samedeal.protocol.bots import RaceReview
from samedeal.web.feature import Feature
from samedeal.web.throttle import Limit, Spend

feature = Feature(
    __package__,
    background=[Reviewer],
    extensions=[OnArchive(drop_review)],
    keys_not_backed_up=[r"\{\d+\}:review(-lease)?:.*"],
)


@feature.get("/races/{race_id}/review")
async def review_race(reviewer: Reviewer, spend: Spend, race_id: str) -> RaceReview:
    """Where each run of a finished race went wrong. Ask again until it is `complete`."""
    # Only the request that starts the solver counts as work, so that many can wait for it.
    return await reviewer.review(race_id, charge=lambda: spend(Limit.WORK))
