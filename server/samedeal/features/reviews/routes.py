"""The route for a finished race's review."""

from starlette.requests import Request

from samedeal.features.reviews.reviewer import Reviewer
from samedeal.protocol.bots import RaceReview
from samedeal.web.feature import Feature
from samedeal.web.throttle import Limit, Throttle

feature = Feature(__package__)
feature.leave_out_of_backups(r"\{\d+\}:review(-lease)?:.*")
feature.run_in_background(Reviewer)


@feature.get("/races/{race_id}/review")
async def review_race(
    throttle: Throttle, reviewer: Reviewer, request: Request, race_id: str
) -> RaceReview:
    """Where each run of a finished race went wrong. Ask again until it is `complete`."""
    # Only the request that starts the solver counts as work, so that many can wait for it.
    return await reviewer.review(race_id, charge=lambda: throttle.spend(request, Limit.WORK))
