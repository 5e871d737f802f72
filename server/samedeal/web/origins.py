"""Where a request comes from, and how visitors reach this server."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from samedeal.web.services import services_of


def from_own_origin(connection: HTTPConnection) -> bool:
    """Whether a request comes from this site. Browsers send `Origin` with all that can write."""
    origin, site = connection.headers.get("origin"), connection.headers.get("sec-fetch-site")
    if origin is None or site == "same-origin":
        return site in (None, "none", "same-origin")
    own = (connection.headers.get("host", ""), urlsplit(public_origin(connection)).netloc)
    return origin.lower().partition("://")[2] in (host.lower() for host in own if host)


def public_origin(connection: HTTPConnection) -> str:
    """How visitors reach this server, as in `https://club.example.org/cards`."""
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return services_of(connection).config.public_url or f"{scheme}://{connection.url.netloc}"


def is_https(connection: HTTPConnection) -> bool:
    """Any proxy's header is trusted here, since this only sets a flag on the sender's cookie."""
    headers = connection.headers
    told = headers.get("origin") or headers.get("x-forwarded-proto") or public_origin(connection)
    return told.startswith("https")
