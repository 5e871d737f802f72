"""The keys of the public listing."""

from samedeal.infra.event_log import ATTENDED_UNTIL, LISTED

__all__ = ["ATTENDED_UNTIL", "LISTED"]
