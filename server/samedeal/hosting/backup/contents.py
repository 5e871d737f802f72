"""What a backup holds: every key of Samedeal's, except those named here or by a feature."""

import re

from samedeal.features.registry import FEATURES

_LEFT_OUT = (
    # An import derives these again. Copied from live servers, they would disagree with the logs.
    r"\{\d+\}:(deadlines|rated|seated)",
    # These describe processes and waits that will be over by the time of an import.
    r"\{\d+\}:(uptime|outages|replicated|(viewers|turn):.*)",
    r"\{(import|private|backups)\}:.*",
    r"\{players\}:link:.*",
    # Secret seeds are used after the backup and revealed, so they must never come back.
    r"\{seeds\}:.*",
    *(pattern for feature in FEATURES for pattern in feature.keys_not_backed_up),
)

_left_out = re.compile(f"sd:(?:{'|'.join(_LEFT_OUT)})").fullmatch


def is_left_out(key: str) -> bool:
    return _left_out(key) is not None
