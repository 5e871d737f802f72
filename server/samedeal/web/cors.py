"""Lets other sites' pages read public data."""

import re
from collections.abc import Sequence
from ipaddress import IPv6Address
from urllib.parse import SplitResult, urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from samedeal.rules.errors import quoted

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")


class AllowReadingFrom:
    """Only the API's GETs. They may carry a bearer token, but never a browser's cookie."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._origins = origins
        self._cors = CORSMiddleware(
            # Starlette's own answers a bug further out, where the 500 would get no headers.
            ServerErrorMiddleware(app),
            allow_origins=origins,
            allow_methods=("GET", "HEAD"),
            allow_headers=("Authorization",),
            expose_headers=("Retry-After",),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reads = scope.get("method") in ("GET", "HEAD", "OPTIONS")
        shared = self._origins and reads and scope["path"].startswith("/api/")
        await (self._cors if shared else self._app)(scope, receive, send)


def read_origins(text: str) -> tuple[str, ...]:
    """Each as a browser writes it in `Origin`, or just `*`. Raises `ValueError`."""
    words = re.findall(r"""[^\s,;"']+""", text)
    origins = dict.fromkeys(word if word == "*" else _origin(word) for word in words)
    return ("*",) if "*" in origins else tuple(origins)


def _origin(word: str) -> str:
    if not word.lower().startswith(("http://", "https://")):
        raise ValueError(f"{quoted(word)} must start with https:// or http://.")
    if "*" in word:
        raise ValueError(f"{quoted(word)} has a *. Name each site, or give * alone for all.")
    try:
        url = urlsplit(word)
        port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
        origin = f"{url.scheme}://{_host(url)}{port}"
    except ValueError:
        raise ValueError(f"{quoted(word)} has a host or a port that cannot be read.") from None
    if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        raise ValueError(f"Browsers tell only whole sites apart. Give {origin} with no more.")
    return origin


def _host(url: SplitResult) -> str:
    host = url.hostname or ""
    if ":" in host:
        return f"[{IPv6Address(host)}]"
    host = host.encode("idna").decode()
    if not _HOST_NAME.fullmatch(host):
        raise ValueError(host)
    return host
