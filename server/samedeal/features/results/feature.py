"""Starts the recorder, and tells it of each race that finishes on this node."""

from samedeal.features.results.log import add_to_outbox
from samedeal.features.results.recorder import ResultRecorder
from samedeal.web.feature import Feature
from samedeal.web.services import Services

feature = Feature(__package__)
feature.run_in_background(ResultRecorder)
feature.on_finish(add_to_outbox)
feature.leave_out_of_backups(r"\{\d+\}:outbox", r"\{league\}:(t:.*|positions)")


@feature.on_start
def follow_races(services: Services) -> None:
    services.store.logs.on_finished = services[ResultRecorder].note_finished
