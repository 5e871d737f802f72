"""Refusals for a proxy or a browser that is set up so that a page cannot work.

The visitor is told each time, and the operator once, in the log.
"""

import structlog
from starlette.requests import HTTPConnection

from samedeal.protocol.errors import Refusal

_LONGEST_HEADER = 100

_logged: set[str] = set()

log = structlog.get_logger()


def wrong_host(connection: HTTPConnection) -> Refusal:
    origin, host = (
        connection.headers.get(name, "")[:_LONGEST_HEADER] for name in ("origin", "host")
    )
    return _fault(
        Refusal.of("wrong_host", origin=origin, host=host),
        advice="Pass on the Host header with its port ($http_host in nginx), or give --public-url.",
    )


def no_cookie() -> Refusal:
    return _fault(
        Refusal.of("no_cookie"),
        advice="If every visitor has this, a proxy is removing the Cookie or Set-Cookie header.",
    )


def no_websockets() -> Refusal:
    return _fault(
        Refusal.of("no_websockets"),
        advice="Have the proxy speak HTTP/1.1 and pass on the Upgrade and Connection headers.",
    )


def _fault(refusal: Refusal, advice: str) -> Refusal:
    if refusal.code not in _logged:
        _logged.add(refusal.code)
        log.warning("setup_fault", code=refusal.code, cause=refusal.message, advice=advice)
    return refusal
