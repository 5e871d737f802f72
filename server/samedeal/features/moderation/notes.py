"""What a reporter or a moderator may write."""

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NOTE_CHARACTERS
from samedeal.protocol.names import has_controls


def checked_note(text: str) -> str:
    """A note or a reason, without white space at its ends. Raises `Refusal`."""
    note = text.strip()
    if len(note) > NOTE_CHARACTERS:
        raise Refusal.of("note_too_long", limit=NOTE_CHARACTERS)
    if has_controls(note):
        raise Refusal.of("note_has_controls")
    return note
