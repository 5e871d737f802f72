"""How the server says no."""

from typing import Literal, TypeAlias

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


class Refusal(Exception):
    """A request that is not granted: a code for programs, and the reason in a player's words.

    `retry_after_ms` is set where asking again later can succeed.
    """

    def __init__(self, code: str, message: str, retry_after_ms: int | None = None) -> None:
        super().__init__(code, message, retry_after_ms)
        self.code = code
        self.message = message
        self.retry_after_ms = retry_after_ms

    def __str__(self) -> str:
        return self.message


class Error(Struct):
    code: str
    message: str


class ErrorAnswer(Struct):
    """The body of every 4xx and 503."""

    error: Error
