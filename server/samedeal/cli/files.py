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
from samedeal.protocol.errors import ErrorAnswer, Refusal
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.records.reader import brief

FileArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="FILE", help="A file, - for standard input, or a race's link.")
]

_RACE_LINK = re.compile(r"(https?://[^?#]+?)/(?:r|api/v1/races)/([^/?#.]+)(?:[/?#].*)?", re.I)
_TIMEOUT_S = 60


@contextmanager
def refusals_reported(as_json: bool) -> Iterator[None]:
    """Input that cannot be judged ends the command. With --json it gets the API's answer too."""
    try:
        yield
    except Refusal as refusal:
        if as_json:
            print_json(refusal.answer())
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
        raise Refusal.of(
            "cannot_read_file", file=printable(source), problem=str(error.strerror)
        ) from None


def require_linked_race(source: str, race_id: str) -> None:
    """A server must not answer a race's link with some other race, however valid."""
    link = _RACE_LINK.fullmatch(source)
    if link and link[2] != race_id:
        raise Refusal.of("wrong_race_sent", sent=brief(race_id), wanted=printable(link[2]))


def _download(url: str) -> bytes:
    import httpx  # It takes longer to import than a record takes to verify.

    body = bytearray()
    try:
        with httpx.stream("GET", url, timeout=_TIMEOUT_S, follow_redirects=True) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > RECORD_BYTES:
                    break
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Refusal.of(
            "cannot_fetch", url=printable(url), problem=printable(str(error))
        ) from None
    if response.is_success:
        return bytes(body)
    try:
        refused = msgspec.json.decode(body, type=ErrorAnswer).error
    except (ValueError, RecursionError):
        raise Refusal.of("fetch_refused", url=printable(url), status=response.status_code) from None
    raise Refusal(brief(refused.code), brief(refused.message), reason=brief(refused.reason))
