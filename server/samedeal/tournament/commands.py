"""The commands of a tournament."""

from collections.abc import Mapping
from typing import TypeAlias

from msgspec import Struct

from samedeal.tournament.events import Outcome, RoundPlan


class Enter(Struct, frozen=True):
    bot: bool = False


class Withdraw(Struct, frozen=True):
    pass


class AddBot(Struct, frozen=True):
    player: str
    level: str


class Remove(Struct, frozen=True):
    player: str


class Pause(Struct, frozen=True):
    paused: bool


class PlanRound(Struct, frozen=True):
    round: int
    plan: RoundPlan


class StartRound(Struct, frozen=True):
    """From the organiser, or from the server once it is time. Only seeding reads the `ratings`."""

    round: int
    ratings: Mapping[str, int] = {}


class VoidRound(Struct, frozen=True):
    round: int


class End(Struct, frozen=True):
    pass


class Bar(Struct, frozen=True):
    """Take a banned or erased player out."""

    player: str


class Close(Struct, frozen=True):
    """End it as it stands, because a moderator says so."""


class NoteOpened(Struct, frozen=True):
    number: int
    race: str


class NoteEnded(Struct, frozen=True):
    number: int
    race: str
    outcome: Outcome
    outage: bool = False


OrganiserCommand: TypeAlias = AddBot | Remove | Pause | PlanRound | StartRound | VoidRound | End
# The server gives these itself, in no player's name.
ServerCommand: TypeAlias = Bar | Close | NoteOpened | NoteEnded
Command: TypeAlias = Enter | Withdraw | OrganiserCommand | ServerCommand
