"""Practice on a finished race's deal."""

from typing import Annotated

from msgspec import Meta, Struct


class NewPractice(Struct, frozen=True, forbid_unknown_fields=True):
    """With neither field, practice starts from the deal.

    Otherwise it starts where `seat` stood after its first `move` commands. As for a position,
    the seat is by default the lowest, and the move its last.
    """

    seat: Annotated[int, Meta(ge=0, le=63)] | None = None
    move: Annotated[int, Meta(ge=0, le=2**31 - 1)] | None = None


class PracticeReport(Struct):
    """`played_on` is the id of the race in which the viewer played on, once that has finished."""

    played_on: str | None
