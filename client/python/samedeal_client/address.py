"""Reads the addresses that people paste."""

import re
from ipaddress import ip_address
from typing import Self

import httpx
from msgspec import Struct

from samedeal_client.errors import ClientError

# A series has the id of its first race.
_RACE_PATH = re.compile(r"(?:/r|/s|/api/v1/races)/([\w-]+)(?:/.*)?$", re.ASCII)
_TOURNAMENT_PATH = re.compile(r"(?:/t|/api/v1/tournaments)/([\w-]+)(?:/.*)?$", re.ASCII)
_ID = re.compile(r"[\w-]+", re.ASCII)


class Address(Struct, frozen=True):
    """A server, and the race or the tournament in it if the address was a link to one."""

    server: str
    is_local: bool
    race: str | None
    tournament: str | None

    @classmethod
    def read(cls, text: str) -> Self:
        text = text.strip()
        wrong = ClientError(f"{text[:200]!r} is not an address like https://cards.example.org.")
        try:
            url = httpx.URL(text if "://" in text else f"http://{text}")
            host = url.host
        except (httpx.InvalidURL, UnicodeError):
            raise wrong from None
        if url.scheme not in ("http", "https") or not host or not 0 < (url.port or 1) < 2**16:
            raise wrong
        race = _RACE_PATH.search(url.path)
        tournament = None if race else _TOURNAMENT_PATH.search(url.path)
        link = race or tournament
        root = url.path[: link.start()] if link else url.path.rstrip("/").removesuffix("/api/v1")
        server = f"{url.scheme}://{url.netloc.decode()}{root}"
        return cls(
            server,
            _is_local(host),
            race[1] if race else None,
            tournament[1] if tournament else None,
        )


def race_id(id_or_link: str) -> str:
    return _id_in(id_or_link, _RACE_PATH, "race")


def tournament_id(id_or_link: str) -> str:
    return _id_in(id_or_link, _TOURNAMENT_PATH, "tournament")


def _id_in(id_or_link: str, path: re.Pattern[str], subject: str) -> str:
    text = id_or_link.strip()
    link = path.search(re.split("[?#]", text)[0])
    if not (link or _ID.fullmatch(text)):
        raise ClientError(f"{text[:200]!r} is neither a {subject}'s id nor its link.")
    return link[1] if link else text


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
