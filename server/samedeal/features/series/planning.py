"""What a rematch inherits, and what its host may change. No input or output."""

from collections.abc import Collection
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import REMEMBERED_PLAYERS
from samedeal.protocol.settings import NextRace, Settings
from samedeal.protocol.to_server import Leave, Ready
from samedeal.race.commands import Command, Join
from samedeal.race.creation import Plan
from samedeal.race.events import Series, Terms
from samedeal.race.policies import FRIENDLY, RATED, require_rateable
from samedeal.race.series import next_series
from samedeal.race.state import Race, Seat

RESERVED_MS = 120_000


class Draft(Struct, frozen=True, kw_only=True):
    """A rematch without its deal. Those in `seated` are in it from the start.

    `declined` has the seats of those who have said that they will sit it out.
    """

    owner: str
    settings: Settings
    series: Series
    tally: dict[str, int]
    terms: Terms
    seated: list[Seat]
    declined: dict[str, int] = {}
    rated: bool = False

    def is_host(self, player: str) -> bool:
        return player in (self.owner, self.terms.stand_in)

    def plan(self, seed: str, now: int) -> Plan:
        reserved = self.terms.reserved | self.declined
        terms = replace(self.terms, reserved=reserved, reserved_until=now + RESERVED_MS)
        return Plan(
            settings=self.settings,
            deal=seed,
            policy=RATED if self.rated else FRIENDLY,
            creator=self.owner,
            tally=self.tally,
            series=self.series,
            terms=terms,
        )

    def first_commands(self) -> list[tuple[str, Command]]:
        """People get ready again themselves, since they agreed to other settings."""
        commands: list[tuple[str, Command]] = [(player, Leave()) for player in self.declined]
        for seat in self.seated:
            commands.append((seat.player, Join(seat.bot, seat.level)))
            if seat.level:
                commands.append((seat.player, Ready()))
        return commands


def rematch_of(race_id: str, race: Race, asker: str, barred: Collection[str]) -> Draft:
    """The same again. After a race without a host, whoever asks first is the host."""
    series, tally = next_series(race_id, race)
    latest = [*race.lobby.left_out, *race.people]
    earlier = [each for each in race.terms.regulars if each not in (*latest, *race.lobby.removed)]
    regulars = (*earlier, *latest)[-REMEMBERED_PLAYERS:]
    reserved = {player: seat for player, seat in race.seat_of.items() if player not in barred}
    grade = race.settings.deal
    settings = replace(
        race.settings,
        # A chosen deal is stored as `any`, which its players did not ask for.
        deal="fair" if race.created.known_deal and grade == "any" else grade,
        # A reserved race is listed only for watching, but strangers could join its rematch.
        listed=race.settings.listed and race.policy.seating == "open",
    )
    return Draft(
        owner=race.host.owner if race.host else asker,
        settings=settings,
        series=series,
        tally=tally,
        terms=replace(_terms_now(race), reserved=reserved, regulars=regulars),
        seated=[seat for seat in race.seats.values() if seat.level],
        rated=race.policy == RATED,
    )


def as_host_left_it(draft: Draft, cancelled: Race) -> Draft:
    """In place of a cancelled rematch: what its host chose, and whom they removed, still holds."""
    assert cancelled.host
    removed = cancelled.lobby.removed
    reserved = {
        player: seat for player, seat in draft.terms.reserved.items() if player not in removed
    }
    return replace(
        draft,
        owner=cancelled.host.owner,
        settings=replace(cancelled.settings, seats=max(cancelled.settings.seats, len(reserved))),
        series=cancelled.series,
        rated=cancelled.policy == RATED,
        terms=replace(_terms_now(cancelled), reserved=reserved),
    )


def copy_of(rematch: Race) -> Draft:
    """A rematch as it stands, to be made again with other settings."""
    assert rematch.host
    reserved = {player: seat for seat, player in rematch.lobby.held.items()}
    return Draft(
        owner=rematch.host.owner,
        settings=rematch.settings,
        series=rematch.series,
        tally=rematch.created.tally,
        rated=rematch.policy == RATED,
        terms=replace(_terms_now(rematch), reserved={**reserved, **rematch.seat_of}),
        seated=sorted(rematch.seats.values(), key=lambda seat: seat.joined_seq),
        declined={
            player: each.seat
            for player, each in rematch.lobby.reservations.items()
            if each.status == "declined"
        },
    )


def changed(draft: Draft, wanted: NextRace) -> Draft:
    """Equal to `draft` if nothing that is wanted differs."""
    changes: dict[str, Any] = {k: v for k, v in asdict(wanted).items() if v is not UNSET}
    series = replace(draft.series, first_to=changes.pop("first_to", draft.series.first_to))
    terms = replace(draft.terms, host_starts=changes.pop("host_starts", draft.terms.host_starts))
    rated = changes.pop("rated", draft.rated)
    settings = replace(draft.settings, **changes)
    return replace(draft, settings=settings, series=series, terms=terms, rated=rated)


def fitted(draft: Draft) -> Draft:
    """With every reserved seat inside the lobby. Raises `Refusal` for settings that cannot hold."""
    if draft.rated:
        require_rateable(draft.settings)
        if any(seat.bot for seat in draft.seated):
            raise Refusal.of("bot_in_rated_race")
    wins, first_to = max(draft.tally.values(), default=0), draft.series.first_to
    if first_to and first_to <= wins:
        raise Refusal.of("first_to_reached", wins=wins)
    reserved, seats = draft.terms.reserved, draft.settings.seats
    if len(reserved) > seats:
        raise Refusal.of("seats_too_few", racers=len(reserved))
    free = (number for number in range(seats) if number not in reserved.values())
    moved = {player: next(free) for player, seat in reserved.items() if seat >= seats}
    unclaimed = set(free)
    declined = {player: seat for player, seat in draft.declined.items() if seat in unclaimed}
    return replace(draft, terms=replace(draft.terms, reserved=reserved | moved), declined=declined)


def _terms_now(race: Race) -> Terms:
    host, lobby = race.host, race.lobby
    stand_in = host.player if host and host.player != host.owner else None
    return replace(race.terms, locked=lobby.locked, removed=lobby.removed, stand_in=stand_in)
