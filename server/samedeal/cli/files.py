"""The FILE of `verify` and `replay`: a path, standard input, or a link."""

import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Annotated, TypeAlias

import msgspec
import typer

from samedeal.cli.console import fail, print_json, printable
from samedeal.protocol.errors import ErrorAnswer, Refusal
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.records.reader import brief

FileArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="FILE", help="A file, - for standard input, or a link.")
]
# It has no variable of the environment, which would send the token to any server that is named.
TokenOption: TypeAlias = Annotated[
    str | None,
    typer.Option(help="A member's token, for a link to a site that is for members only."),
]

_RACE_LINK = re.compile(r"(https?://[^?#]+?)/(?:r|api/v1/races)/([^/?#.]+)(?:[/?#].*)?", re.I)
_TOURNAMENT_LINK = re.compile(
    r"(https?://[^?#]+?)/(?:t|api/v1/tournaments)/([^/?#.]+)(?:[/?#].*)?", re.I
)
_TIMEOUT_S = 60
_CHUNK_BYTES = 256 * 1024


@contextmanager
def refusals_reported(as_json: bool) -> Iterator[None]:
    """Input that cannot be judged ends the command. With --json it gets the API's answer too."""
    try:
        yield
    except Refusal as refusal:
        if as_json:
            print_json(refusal.answer())
        fail(refusal.message)


@contextmanager
def open_file(source: str, token: str | None) -> Iterator[tuple[bytes, Iterator[bytes]]]:
    """The file up to just past the limit for a race's record, and the rest of it, unread.

    So an endless input is refused like any large one.
    """
    is_link = source.lower().startswith(("http://", "https://"))
    with closing(_download(_record_url(source), token) if is_link else _read(source)) as chunks:
        yield _start_of(chunks), chunks


def require_linked_race(source: str, race_id: str) -> None:
    """A server must not answer a race's link with some other race, however valid."""
    require_linked_tournament(source, None)
    link = _RACE_LINK.fullmatch(source)
    if link and link[2] != race_id:
        raise Refusal.of("wrong_race_sent", sent=brief(race_id), wanted=printable(link[2]))


def require_linked_tournament(source: str, tournament_id: str | None) -> None:
    """The same for a tournament's link. The id is None if the file is no tournament's record."""
    if link := _RACE_LINK.fullmatch(source):
        if tournament_id is not None:
            raise Refusal.of("tournament_sent", wanted=printable(link[2]))
    elif (link := _TOURNAMENT_LINK.fullmatch(source)) and link[2] != tournament_id:
        raise Refusal.of("wrong_tournament_sent", wanted=printable(link[2]))


def _record_url(url: str) -> str:
    for pattern, route in ((_RACE_LINK, "races"), (_TOURNAMENT_LINK, "tournaments")):
        if link := pattern.fullmatch(url):
            return f"{link[1]}/api/v1/{route}/{link[2]}/record"
    return url


def _start_of(chunks: Iterator[bytes]) -> bytes:
    start = BytesIO()
    while start.tell() <= RECORD_BYTES and (chunk := next(chunks, None)):
        start.write(chunk)
    return start.getvalue()


def _read(path: str) -> Generator[bytes]:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")
    except OSError as error:
        raise Refusal.of(
            "cannot_read_file", file=printable(path), problem=str(error.strerror)
        ) from None


def _download(url: str, token: str | None) -> Generator[bytes]:
    import httpx  # It takes longer to import than a record takes to verify.

    if token and not re.fullmatch(r"[\w-]+", token.strip(), re.ASCII):
        raise Refusal.of("not_a_token")
    headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
    try:
        with httpx.stream(
            "GET", url, headers=headers, timeout=_TIMEOUT_S, follow_redirects=True
        ) as response:
            if response.is_success:
                yield from response.iter_bytes()
                return
            body = _start_of(response.iter_bytes())
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Refusal.of(
            "cannot_fetch", url=printable(url), problem=printable(str(error))
        ) from None
    try:
        refused = msgspec.json.decode(body, type=ErrorAnswer).error
    except (ValueError, RecursionError):
        raise Refusal.of("fetch_refused", url=printable(url), status=response.status_code) from None
    if refused.reason == "members_only":
        raise Refusal.of("record_for_members")
    raise Refusal(brief(refused.code), brief(refused.message), reason=brief(refused.reason))
