"""What the routes for moderators and for reports take and give."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from samedeal.features.members.wire import Admission, Invitation
from samedeal.protocol.tournaments import TournamentStatus
from samedeal.protocol.views import NamedPlayer, RaceStatus

Cursor: TypeAlias = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,14}-[0-9]{1,9}\Z")]
PlaceKind: TypeAlias = Literal["race", "tournament"]


class NewReport(Struct, forbid_unknown_fields=True):
    """The server copies the name or the line itself."""

    note: str = ""


class Reasoned(Struct, forbid_unknown_fields=True, kw_only=True):
    """The `reason` goes into the record of actions, which only moderators read."""

    reason: str = ""


class Renaming(Reasoned, kw_only=True):
    name: str


class Erasure(Reasoned, kw_only=True):
    confirm: bool = False


class Search(Struct):
    q: Annotated[str, Meta(max_length=500)] = ""


class ActionQuery(Struct):
    before: Cursor | None = None


class PlayerStanding(Struct):
    """`name` is the player's own, even if they are banned."""

    id: str
    name: str
    bot: bool
    banned: bool
    name_locked: bool
    moderator: bool


class FoundPlayer(PlayerStanding):
    """With what tells namesakes apart. `seen_at` is right to an hour, and null if unknown."""

    seen_at: int | None
    admission: Admission | None


class FoundPlayers(Struct):
    """The best of `total` matches."""

    players: list[FoundPlayer]
    total: int


class FoundRace(Struct):
    """It is `listed` if its creator made it so, whether or not a moderator has `unlisted` it."""

    id: str
    url: str
    game: str
    status: RaceStatus
    listed: bool
    unlisted: bool
    players: list[NamedPlayer]
    tournament: str | None = None


class FoundTournament(Struct):
    id: str
    url: str
    name: str
    status: TournamentStatus
    listed: bool
    unlisted: bool
    organiser: NamedPlayer


class FoundEvents(Struct):
    races: list[FoundRace]
    tournaments: list[FoundTournament]


class InvitationList(Struct):
    invitations: list[Invitation]


class QuotedLine(Struct):
    """A line of chat, with the name that it was written under, and the page that it was on."""

    name: str
    text: str
    at: int
    url: str


class Complaint(Struct):
    by: NamedPlayer
    at: int
    note: str


class OpenReport(Struct):
    """`name` is the one that was reported. With a `line`, the report is about that."""

    id: str
    player: PlayerStanding
    name: str
    line: QuotedLine | None
    complaints: list[Complaint]


class OpenReports(Struct):
    """Of `total`, those with the most complaints, and among equals the oldest."""

    reports: list[OpenReport]
    total: int


class Action(Struct):
    """`by` is null for the operator. `lines` are those of the reports that it closed."""

    id: str
    at: int
    by: NamedPlayer | None
    action: str
    player: NamedPlayer | None
    race: str | None
    tournament: str | None
    invitation: str | None
    reason: str
    old_name: str | None
    new_name: str | None
    lines: list[QuotedLine]


class Actions(Struct):
    """The latest first. Give `older` as `before` for the next page."""

    actions: list[Action]
    older: str | None
