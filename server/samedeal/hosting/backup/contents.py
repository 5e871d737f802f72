"""What a backup holds: every key of Samedeal's, except those named here."""

import re

_LEFT_OUT = (
    # Derived anew by an import. Copied beside live servers, they would disagree with the logs.
    r"\{\d+\}:(deadlines|rated|bots|listed|seated|outbox)",
    r"\{league\}:(t:.*|positions)",
    # Worked out again when it is asked for.
    r"\{\d+\}:(hints|review):.*",
    # About processes and waits that will be over by then.
    r"\{\d+\}:(uptime|replicated|(viewers|turn|bots-lease|review-lease):.*)",
    r"\{(queue|import|private)\}:.*",
    r"\{players\}:link:.*",
    # Secret seeds are used after the backup and revealed, so they must never come back.
    r"\{seeds\}:.*",
)

_left_out = re.compile(f"sd:(?:{'|'.join(_LEFT_OUT)})").fullmatch


def is_left_out(key: str) -> bool:
    return _left_out(key) is not None
