"""How the server says no."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypeAlias

from msgspec import Struct

RejectionCode: TypeAlias = Literal[
    "illegal_move",
    "undo_not_allowed",
    "duplicate",
    "conflict",
    "out_of_order",
    "not_racing",
    "not_seated",
    "bad_message",
    "rate_limited",
    "unavailable",
]


class Error(Struct):
    """`reason` says more exactly than `code` what is wrong, and `values` are those in `message`."""

    code: str
    message: str
    reason: str = ""
    values: dict[str, Any] = {}


class ErrorAnswer(Struct):
    """The body of every 4xx and 503."""

    error: Error


class Refusal(Exception):
    """A request that is not granted. `retry_after_ms` is set where asking again can succeed."""

    def __init__(
        self,
        code: str,
        message: str,
        retry_after_ms: int | None = None,
        reason: str = "",
        values: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(code, message, retry_after_ms, reason, values)
        self.code = code
        self.message = message
        self.retry_after_ms = retry_after_ms
        self.reason = reason or code
        self.values = values or {}

    @staticmethod
    def of(reason: str, *, retry_after_ms: int | None = None, **values: str | int) -> "Refusal":
        """A refusal from `reasons.toml`. Write the reason as a literal, so that a test sees it."""
        code, template = reasons()[reason]
        return Refusal(code, template.format_map(values), retry_after_ms, reason, values)

    def answer(self) -> ErrorAnswer:
        return ErrorAnswer(Error(self.code, self.message, self.reason, self.values))

    def __str__(self) -> str:
        return self.message


@cache
def reasons() -> dict[str, tuple[str, str]]:
    """Each reason's code, and the template of its message."""
    text = files(__package__).joinpath("reasons.toml").read_text(encoding="utf-8")
    return {
        reason: (code, template)
        for code, entry in tomllib.loads(text).items()
        for reason, template in ({code: entry} if isinstance(entry, str) else entry).items()
    }
