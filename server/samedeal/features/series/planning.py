"""What a rematch inherits, and what its host may change. No input or output."""

from collections.abc import Collection
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import REMEMBERED_PLAYERS
from samedeal.protocol.settings import NextRace, Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Command, Join
from samedeal.race.creation import Plan
from samedeal.race.events import Series, Terms
from samedeal.race.series import next_series
from samedeal.race.state import Race, Seat

RESERVED_MS = 120_000


class Draft(Struct, frozen=True, kw_only=True):
    """A rematch without its deal. Those in `seated` are in it from the start."""

    owner: str
    settings: Settings
    series: Series
    tally: dict[str, int]
    terms: Terms
    seated: list[Seat]

    def is_host(self, player: str) -> bool:
        return player in (self.owner, self.terms.stand_in)

    def plan(self, seed: str, now: int) -> Plan:
        terms = replace(self.terms, reserved_until=now + RESERVED_MS)
        return Plan(
            settings=self.settings,
            deal=seed,
            creator=self.owner,
            tally=self.tally,
            series=self.series,
            terms=terms,
        )

    def first_commands(self) -> list[tuple[str, Command]]:
        """People get ready again themselves, since they agreed to other settings."""
        commands: list[tuple[str, Command]] = []
        for seat in self.seated:
            commands.append((seat.player, Join(seat.bot, seat.level)))
            if seat.level:
                commands.append((seat.player, Ready()))
        return commands


def rematch_of(race_id: str, race: Race, asker: str, barred: Collection[str]) -> Draft:
    """The same again. After a race without a host, whoever asks first is the host."""
    series, tally = next_series(race_id, race)
    regulars = dict.fromkeys(reversed([*race.terms.regulars, *race.lobby.left_out, *race.people]))
    kept = [each for each in regulars if each not in race.lobby.removed][:REMEMBERED_PLAYERS]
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
        terms=replace(_terms_now(race), reserved=reserved, regulars=tuple(reversed(kept))),
        seated=[seat for seat in race.seats.values() if seat.level],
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
        terms=replace(_terms_now(rematch), reserved={**reserved, **rematch.seat_of}),
        seated=sorted(rematch.seats.values(), key=lambda seat: seat.joined_seq),
    )


def changed(draft: Draft, wanted: NextRace) -> Draft:
    """Equal to `draft` if nothing that is wanted differs."""
    changes: dict[str, Any] = {k: v for k, v in asdict(wanted).items() if v is not UNSET}
    series = replace(draft.series, first_to=changes.pop("first_to", draft.series.first_to))
    terms = replace(draft.terms, host_starts=changes.pop("host_starts", draft.terms.host_starts))
    return replace(draft, settings=replace(draft.settings, **changes), series=series, terms=terms)


def fitted(draft: Draft) -> Draft:
    """With every reserved seat inside the lobby. Raises `Refusal` for settings that cannot hold."""
    wins, first_to = max(draft.tally.values(), default=0), draft.series.first_to
    if first_to and first_to <= wins:
        raise Refusal.of("first_to_reached", wins=wins)
    reserved, seats = draft.terms.reserved, draft.settings.seats
    if len(reserved) > seats:
        raise Refusal.of("seats_too_few", racers=len(reserved))
    free = (number for number in range(seats) if number not in reserved.values())
    moved = {player: next(free) for player, seat in reserved.items() if seat >= seats}
    return replace(draft, terms=replace(draft.terms, reserved={**reserved, **moved}))


def _terms_now(race: Race) -> Terms:
    host, lobby = race.host, race.lobby
    stand_in = host.player if host and host.player != host.owner else None
    return replace(race.terms, locked=lobby.locked, removed=lobby.removed, stand_in=stand_in)
