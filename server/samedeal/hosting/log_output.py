"""Structured logs on standard error. Requests are not logged, since a path can hold a secret."""

import logging
import sys
from math import inf
from time import monotonic

import structlog

from samedeal.infra import metrics

_REPEAT_AFTER_S = 10

log = structlog.get_logger()


class RedisErrors:
    """Logs Redis's error replies, which clients never see. Each kind is logged once in 10 s."""

    def __init__(self) -> None:
        self._logged_at: dict[type[Exception], float] = {}

    def note(self, error: Exception) -> None:
        metrics.REDIS_ERRORS.inc()
        if monotonic() - self._logged_at.get(type(error), -inf) > _REPEAT_AFTER_S:
            self._logged_at[type(error)] = monotonic()
            # Redis quotes the arguments of a command that it does not know.
            cause = str(error).partition(", with args")[0]
            log.warning("redis_refused", kind=type(error).__name__, cause=cause)


def configure_logs(as_json: bool) -> None:
    """A traceback is written without its local variables, which could hold tokens or seeds."""
    common: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    readable = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(),
        exception_formatter=structlog.dev.plain_traceback,
        repr_native_str=True,
    )
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer() if as_json else readable,
            foreign_pre_chain=common,
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("samedeal").setLevel(logging.INFO)
