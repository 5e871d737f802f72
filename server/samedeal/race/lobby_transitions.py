"""What the lobby's and the host's events do to a race. Like all of `evolve`, it trusts them."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from samedeal.protocol.limits import REMEMBERED_PLAYERS
from samedeal.protocol.views import ReservationStatus
from samedeal.race import events
from samedeal.race.events import Created, HostEvent, LobbyEvent, Terms
from samedeal.race.policies import policy_of
from samedeal.race.state import Host, Lobby, Race, Reservation, Seat


def first_host(created: Created) -> Host | None:
    """Where the server gives out the seats, there is nothing for a host to do."""
    if created.creator is None or policy_of(created).seating != "open":
        return None
    stand_in = created.terms and created.terms.stand_in
    return Host(stand_in or created.creator, created.creator)


def first_lobby(created: Created) -> Lobby:
    terms = created.terms or Terms()
    reservations = {player: Reservation(seat) for player, seat in terms.reserved.items()}
    if created.assignment:
        reservations = {p: Reservation(seat) for seat, p in enumerate(created.assignment.players)}
    return Lobby(created.start_by, terms.locked, reservations, terms.removed)


def after_lobby_event(race: Race, event: LobbyEvent) -> Race:
    match event:
        case events.Joined():
            opening, score = race.opening, race.opening_score
            seat = Seat(event.player, event.bot, event.level, opening, score, joined_seq=event.seq)
            race = _reseated(race, {**race.seats, event.seat: seat})
            return _reservations(race, [event.player], "taken")
        case events.Left():
            player = race.seats[event.seat].player
            if race.host and race.host.player == player:
                race = with_host(race, left_seat_at=event.at)
            return _reservations(_without(race, [event.seat]), [player], "declined")
        case events.Declined():
            return _reservations(race, [race.lobby.held[event.seat]], "declined")
        case events.Opened():
            return _reservations(race, [race.lobby.held[each] for each in event.seats], "opened")
        case events.Readied():
            return with_seat(race, event.seat, ready_at=event.at)
        case events.Extended():
            return _with_lobby(race, start_by=event.start_by)
        case events.Countdown():
            return _counting_down(race, event)


def after_host_event(race: Race, event: HostEvent) -> Race:
    assert race.host
    host = race.host
    race = replace(race, host_events=race.host_events + 1)
    match event:
        case events.Removed():
            return _removed(race, host, race.seats[event.seat], event.seat)
        case events.Readmitted():
            removed = tuple(each for each in race.lobby.removed if each != event.player)
            return _with_lobby(race, removed=removed)
        case events.Locked():
            return _with_lobby(race, locked=event.locked)
        case events.Resized():
            return replace(race, settings=replace(race.settings, seats=event.seats))
        case events.HostChanged():
            owner = event.player if event.by == host.owner else host.owner
            return with_host(race, player=event.player, owner=owner, left_seat_at=0)
        case events.Warned():
            return with_host(race, warned={**host.warned, event.seat: event.until})
        case events.Dismissed():
            race = without_warning(race, event.seat)
            return with_host(race, dismissed={**host.dismissed, event.seat: event.at})


def without_warning(race: Race, number: int) -> Race:
    if not (race.host and number in race.host.warned):
        return race
    return with_host(race, warned={n: at for n, at in race.host.warned.items() if n != number})


def with_host(race: Race, **changes: object) -> Race:
    assert race.host
    return replace(race, host=replace(race.host, **changes))


def with_seat(race: Race, number: int, **changes: object) -> Race:
    return replace(race, seats={**race.seats, number: replace(race.seats[number], **changes)})


def _counting_down(race: Race, event: events.Countdown) -> Race:
    if event.dropped:
        race = _with_lobby(race, left_out=tuple(race.seats[each].player for each in event.dropped))
    return replace(
        _without(_reservations(race, race.lobby.held.values(), "opened"), event.dropped),
        status="countdown",
        starts_at=event.starts_at,
        ends_at=event.starts_at + race.settings.time_limit_s * 1000,
    )


def _removed(race: Race, host: Host, seat: Seat, number: int) -> Race:
    if host.player == seat.player:
        race = with_host(race, player=host.owner)
    # A bot of the server's has no will to keep out, and the host may want it back.
    if not seat.level:
        race = _with_lobby(race, removed=(*race.lobby.removed, seat.player)[-REMEMBERED_PLAYERS:])
    return _without(race, [number])


def _reservations(race: Race, players: Collection[str], status: ReservationStatus) -> Race:
    known = race.lobby.reservations
    changed = {each: replace(known[each], status=status) for each in players if each in known}
    return _with_lobby(race, reservations={**known, **changed}) if changed else race


def _with_lobby(race: Race, **changes: object) -> Race:
    return replace(race, lobby=replace(race.lobby, **changes))


def _without(race: Race, numbers: Collection[int]) -> Race:
    kept = {number: seat for number, seat in race.seats.items() if number not in numbers}
    return _reseated(race, kept)


def _reseated(race: Race, seats: Mapping[int, Seat]) -> Race:
    seat_of = {seat.player: number for number, seat in seats.items()}
    return replace(race, seats=dict(sorted(seats.items())), seat_of=seat_of)
