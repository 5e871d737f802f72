"""The FILE of `verify` and `replay`: a path, standard input, or a race's link."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeAlias

import msgspec
import typer

from samedeal.cli.console import fail, print_json, printable
from samedeal.protocol.errors import Error, ErrorAnswer, Refusal
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.records.reading import brief, unreadable

FileArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="FILE", help="A file, - for standard input, or a race's link.")
]

_RACE_LINK = re.compile(r"(https?://[^?#]+?)/(?:r|api/v1/races)/([^/?#.]+)(?:[/?#].*)?", re.I)
_PATIENCE_S = 60


@contextmanager
def refusals_reported(as_json: bool) -> Iterator[None]:
    """Input that cannot be judged ends the command. With --json it gets the API's answer too."""
    try:
        yield
    except Refusal as refusal:
        if as_json:
            # A file's name need not be UTF-8, and JSON must be.
            print_json(ErrorAnswer(Error(refusal.code, printable(refusal.message))))
        fail(refusal.message)


def read_file(source: str) -> bytes:
    """Stops just past the limit, so that an endless input is refused like any large one."""
    if source.lower().startswith(("http://", "https://")):
        link = _RACE_LINK.fullmatch(source)
        return _download(f"{link[1]}/api/v1/races/{link[2]}/record" if link else source)
    try:
        if source == "-":
            return sys.stdin.buffer.read(RECORD_BYTES + 1)
        with Path(source).open("rb") as file:
            return file.read(RECORD_BYTES + 1)
    except OSError as error:
        raise unreadable(f"Cannot read {source}: {error.strerror}.") from None


def require_linked_race(source: str, race_id: str) -> None:
    """A server must not answer a race's link with some other race, however valid."""
    link = _RACE_LINK.fullmatch(source)
    if link and link[2] != race_id:
        raise unreadable(f"The server sent race {brief(race_id)} in place of {link[2]}.")


def _download(url: str) -> bytes:
    import httpx  # It takes longer to import than a record takes to verify.

    body = bytearray()
    try:
        with httpx.stream("GET", url, timeout=_PATIENCE_S, follow_redirects=True) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > RECORD_BYTES:
                    break
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise unreadable(f"Cannot fetch {url}: {error}") from None
    if response.is_success:
        return bytes(body)
    try:
        refused = msgspec.json.decode(body, type=ErrorAnswer).error
    except (ValueError, RecursionError):
        raise unreadable(f"Cannot fetch {url}: the server says {response.status_code}.") from None
    raise Refusal(brief(refused.code), brief(refused.message))
