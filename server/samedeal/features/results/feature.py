"""Starts the scorer, and tells it of each race that finishes on this node."""

from samedeal.features.results.log import add_to_outbox
from samedeal.features.results.scorer import Scorer
from samedeal.web.feature import Feature
from samedeal.web.services import Services

feature = Feature(__package__)
feature.run_in_background(Scorer)
feature.on_finish(add_to_outbox)
feature.leave_out_of_backups(r"\{\d+\}:outbox", r"\{league\}:(t:.*|positions)")


@feature.on_start
def follow_races(services: Services) -> None:
    services.store.logs.on_finished = services[Scorer].note_finished
