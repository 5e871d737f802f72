"""Refusals for a proxy or a browser that is set up so that a page cannot work.

The visitor is told each time, and the host once, in the log.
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
        "wrong_host",
        f"The server cannot tell who you are: this page is at {origin}, but a proxy calls it "
        f"{host}. Whoever runs the site must pass on the whole Host header, or give --public-url.",
        advice="Pass on the Host header with its port ($http_host in nginx), or give --public-url.",
    )


def no_cookie() -> Refusal:
    return _fault(
        "no_cookie",
        "Your cookie did not reach the server, and playing needs it. Allow cookies for this site, "
        "then reload.",
        advice="If every visitor has this, a proxy is removing the Cookie or Set-Cookie header.",
    )


def no_websockets() -> Refusal:
    return _fault(
        "no_websockets",
        "This address takes only WebSockets, and the request came without its Upgrade header.",
        advice="Have the proxy speak HTTP/1.1 and pass on the Upgrade and Connection headers.",
    )


def _fault(code: str, message: str, advice: str) -> Refusal:
    if code not in _logged:
        _logged.add(code)
        log.warning("setup_fault", code=code, cause=message, advice=advice)
    return Refusal(code, message)
