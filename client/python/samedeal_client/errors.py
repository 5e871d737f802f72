"""What can go wrong, besides a move that the rules forbid."""


class ClientError(Exception):
    """The base of this package's errors. Its text names the cause."""


class Refused(ClientError):
    """The server said no. `code` is for programs, as in `race_full` or `conflict`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Unreachable(ClientError):
    """The server did not answer, for longer than the client's patience."""
