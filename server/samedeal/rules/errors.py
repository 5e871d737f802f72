"""Text that cannot be read and a move that is not allowed are different faults."""

_LONGEST_QUOTE = 24


class NotationError(ValueError):
    """The text is not a card, a deck, a move or a game."""


class IllegalMove(ValueError):
    """The rules forbid the move. The message says why, in a player's words."""


def quoted(text: str) -> str:
    """A user's text, cut short and with control characters escaped, for use in a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
