"""An invitation, as those who make it ask for it and see it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

MOST_USES, MOST_DAYS, NOTE_CHARACTERS = 10_000, 366, 80

Status: TypeAlias = Literal["open", "expired", "used_up", "revoked"]


class NewInvitation(Struct, frozen=True):
    """`note` says whom it is for. Only the operator and moderators see it."""

    uses: Annotated[int, Meta(ge=1, le=MOST_USES)] = 1
    days: Annotated[float, Meta(gt=0, le=MOST_DAYS)] = 7
    note: Annotated[str, Meta(max_length=NOTE_CHARACTERS)] = ""


class Invitation(Struct, frozen=True):
    """`by` is the player who made it, or null for the operator."""

    id: str
    by: str | None
    note: str
    made_at: int
    expires_at: int
    uses: int
    used: int
    status: Status


class IssuedInvitation(Invitation, frozen=True):
    """Only a hash of `code` is kept, so it is shown this once."""

    code: str
    url: str


class Admission(Struct, frozen=True):
    """How a player came in. `by` and `note` are the invitation's."""

    invitation: str
    by: str | None
    note: str
    at: int
