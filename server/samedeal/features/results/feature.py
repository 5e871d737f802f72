"""Records the result of each race that finishes."""

from samedeal.features.results.log import add_to_outbox
from samedeal.features.results.recorder import ResultRecorder
from samedeal.web.feature import Feature

feature = Feature(
    __package__,
    background=[ResultRecorder],
    finish_effects=[add_to_outbox],
    keys_not_backed_up=[r"\{\d+\}:outbox", r"\{league\}:(t2?:.*|positions)"],
)
