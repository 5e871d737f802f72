"""Where Redis is, as a URL says it."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, TypeAlias
from urllib.parse import unquote, urlsplit

from redis.asyncio.connection import (
    AbstractConnection,
    Connection,
    UnixDomainSocketConnection,
    parse_url,
)
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from samedeal.infra.redis.tls import NamedConnection

Address: TypeAlias = tuple[str, int]

_SCHEMES = (
    "redis",
    "rediss",
    "redis+cluster",
    "rediss+cluster",
    "redis+sentinel",
    "rediss+sentinel",
)
_REDIS_PORT, _SENTINEL_PORT = 6379, 26379
_HOST_NAME = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}", re.ASCII)
_UNREADABLE = (
    "The Redis URL has a host, port, database or option that cannot be read. "
    "In a password, write / as %2F, ? as %3F, # as %23 and @ as %40."
)
_FIXED = {
    # A write that timed out may have landed, so redis-py must never send it again.
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": None,
    "health_check_interval": 0,
    "protocol": 2,
    "decode_responses": False,
    "driver_info": None,
}


class BadUrl(ValueError):
    pass


@dataclass(frozen=True)
class RedisUrl:
    """`seeds` are the sentinels if there is a `service`. A Unix socket is its path and port 0."""

    seeds: tuple[Address, ...]
    service: str | None
    options: dict[str, Any] = field(repr=False)
    tls: bool = False
    ssl_names: tuple[str, ...] = ()
    sentinel_username: str | None = None
    sentinel_password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        """For messages, so without the password."""
        return ", ".join(map(describe, self.seeds))

    def certificate_names(self, host: str) -> list[str]:
        """What a host's certificate may name. A bare address may be any host in the URL."""
        others = [seed for seed, _ in self.seeds if _is_address(host) and not _is_address(seed)]
        return list(dict.fromkeys([host, *self.ssl_names, *others]))

    def connection(self, address: Address, names: list[str], **login: Any) -> AbstractConnection:
        """Under TLS, its certificate must have one of `names`."""
        host, port = address
        options = {**self.options, **_FIXED, **login}
        if not port:
            return UnixDomainSocketConnection(path=host, **options)
        options |= {"host": host, "port": port}
        return NamedConnection(names, **options) if self.tls else Connection(**options)

    def sentinel_connection(self, address: Address, names: list[str]) -> AbstractConnection:
        username, password = self.sentinel_username, self.sentinel_password
        return self.connection(address, names, db=0, username=username, password=password)


def describe(address: Address) -> str:
    host, port = address
    if not port:
        return host
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def read_url(text: str) -> RedisUrl:
    """Raises `BadUrl`, whose message never repeats the text, as that may hold a password."""
    try:
        url = _read(text.strip())
        url.connection(url.seeds[0], [url.seeds[0][0]])
    except BadUrl:
        raise
    except (ValueError, TypeError, KeyError, RedisError):
        raise BadUrl(_UNREADABLE) from None
    return url


def _read(text: str) -> RedisUrl:
    scheme, _, rest = text.partition("://")
    if scheme == "unix":
        options = _options(text)
        return RedisUrl(((options.pop("path"), 0),), None, options)
    if scheme not in _SCHEMES:
        known = ", ".join(f"{each}://" for each in _SCHEMES)
        raise BadUrl(f"A Redis URL starts with {known} or unix://.")

    transport, _, mode = scheme.partition("+")
    rest, _, query = rest.partition("?")
    authority, _, path = rest.partition("/")
    credentials, at, hosts = authority.rpartition("@")
    service = None
    if mode == "sentinel":
        service, _, path = unquote(path).partition("/")
        if not service:
            raise BadUrl("A Sentinel URL names its primary: redis+sentinel://host:26379/mymaster.")
    # Otherwise part of an unescaped password would be taken for a host, and shown in messages.
    if "#" in text or "@" in f"{service}{query}" or not re.fullmatch(r"[0-9]*/?", path):
        raise BadUrl(_UNREADABLE)
    options = _options(f"{transport}://{credentials}{at}host/{path}?{query}")
    if mode == "cluster" and options.get("db"):
        raise BadUrl("A cluster has only database 0. Leave the number out of the URL.")
    seeds = tuple(
        _address(host, _SENTINEL_PORT if service else _REDIS_PORT) for host in hosts.split(",")
    )
    tls, names = transport == "rediss", options.pop("ssl_names", "").replace(",", " ").split()
    if names and not tls:
        raise BadUrl("ssl_names is for TLS, so the Redis URL must start with rediss.")
    if not all(map(_HOST_NAME.fullmatch, names)):
        raise BadUrl("ssl_names takes whole host names, without a port or a *, and with commas.")
    username, password = (
        options.pop(f"sentinel_{each}", None) for each in ("username", "password")
    )
    if username and not password:
        raise BadUrl("sentinel_username needs a sentinel_password.")
    return RedisUrl(seeds, service, options, tls, tuple(names), username, password)


def _options(url: str) -> dict[str, Any]:
    return {
        key: value
        for key, value in parse_url(url).items()
        if key not in ("host", "connection_class")
    }


def _address(text: str, default_port: int) -> Address:
    parts = urlsplit(f"//{text}")
    return parts.hostname or "localhost", parts.port or default_port


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
