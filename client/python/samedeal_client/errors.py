"""The client's errors. Those for a move that the rules forbid are in `samedeal.rules`."""

from typing import Any


class ClientError(Exception):
    """The base of this package's errors. Its text names the cause."""


class Refused(ClientError):
    """The server said no. `code` is for programs, as in `race_full` or `conflict`.

    `reason` is more exact, as in `nothing_to_undo`, and `values` are those in `message`. Where the
    server gives no reason, it is the same as `code`.
    """

    def __init__(
        self, code: str, message: str, reason: str = "", values: dict[str, Any] | None = None
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.reason = reason or code
        self.values = values or {}

    def __str__(self) -> str:
        return self.message


class Unreachable(ClientError):
    """The server did not answer, for longer than the client's patience."""
