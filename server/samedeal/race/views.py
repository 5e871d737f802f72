"""A race as one viewer may see it, for sockets and HTTP alike."""

from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import asdict

from samedeal.protocol.to_client import Snapshot
from samedeal.protocol.views import (
    HostView,
    LobbyView,
    NamedPlayer,
    RaceView,
    ReservationView,
    Reveal,
    SeatView,
    SeriesView,
    Standing,
    TournamentLink,
)
from samedeal.race.secrecy import chose_deal, embargoed, may_see
from samedeal.race.series import next_tally, series_id, series_winner
from samedeal.race.standings import places
from samedeal.race.state import Race


class Context(Struct, frozen=True):
    """What a view needs that the log does not hold. `names` covers `Race.named`."""

    race_id: str
    names: Mapping[str, str]
    now: int
    watching: int = 0
    rematch: str | None = None
    away: Collection[str] = ()
    round_trips: Mapping[str, int] = {}
    boards: bool = True


def race_url(race_id: str) -> str:
    return f"/r/{race_id}"


def snapshot(race: Race, viewer: str | None, context: Context) -> Snapshot:
    you = race.seat_of.get(viewer) if viewer else None
    next_n = None if you is None else race.seats[you].commands + 1
    return Snapshot(race.seq, context.now, you, next_n, race_view(race, viewer, context))


def race_view(race: Race, viewer: str | None, context: Context) -> RaceView:
    created, finished, cancelled = race.created, race.status == "finished", race.cancelled
    return RaceView(
        id=context.race_id,
        url=race_url(context.race_id),
        game=created.game,
        kind=created.kind,
        policy=race.policy,
        status=race.status,
        settings=race.settings,
        creator=created.creator,
        known_deal=created.known_deal,
        rated=race.rated,
        interrupted=race.interrupted,
        commitment=created.commitment,
        created_at=created.at,
        start_by=race.lobby.start_by,
        starts_at=race.starts_at or None,
        ends_at=race.ends_at or None,
        embargo_until=created.embargo_until,
        seats=[_seat_view(race, *placed, viewer, context) for placed in places(race).items()],
        standings=named_standings(race, context.names) if finished else None,
        reveal=reveal(race, context.now),
        watching=context.watching,
        tally=created.tally,
        rematch=cancelled.replaced_by if cancelled else context.rematch,
        source=created.source if finished else None,
        final_tally=next_tally(race) if finished else None,
        cancelled_by=cancelled.seat if cancelled else None,
        outage_ms=race.outage_ms,
        host=host_view(race, context.names),
        lobby=lobby_view(race, context.names),
        series=_series_view(race, context.race_id),
        tournament=_tournament_link(race),
        cancelled_by_host=race.cancelled_by_host,
        cancelled_by_moderator=race.cancelled_by_moderator,
        number=race.dealt.number if chose_deal(race, viewer) else None,
    )


def host_view(race: Race, names: Mapping[str, str]) -> HostView | None:
    if (host := race.host) is None:
        return None
    return HostView(host.player, names[host.player], host.owner, dict(host.warned), host.idled)


def lobby_view(race: Race, names: Mapping[str, str]) -> LobbyView:
    lobby, terms = race.lobby, race.terms
    return LobbyView(
        host_starts=terms.host_starts,
        locked=lobby.locked,
        regulars=tuple(filter(race.is_regular, terms.regulars)),
        reservations=[
            ReservationView(each.seat, player, names[player], each.status)
            for player, each in lobby.reservations.items()
            if each.status != "taken"
        ],
        reserved_until=terms.reserved_until if lobby.held and terms.reserved_until else None,
        removed=[NamedPlayer(player, names[player]) for player in lobby.removed],
        left_out=lobby.left_out,
    )


def named_standings(race: Race, names: Mapping[str, str]) -> list[Standing]:
    return [Standing(name=names[each.player], **asdict(each)) for each in race.standings]


def reveal(race: Race, now: int) -> Reveal | None:
    if race.status != "finished" or embargoed(race, now):
        return None
    return Reveal(race.dealt.seed, race.dealt.salt, race.dealt.deck, race.dealt.number)


def _tournament_link(race: Race) -> TournamentLink | None:
    assignment = race.created.assignment
    return TournamentLink(assignment.tournament, assignment.round) if assignment else None


def _series_view(race: Race, race_id: str) -> SeriesView:
    series, winner = race.series, series_winner(race)
    return SeriesView(
        series_id(race_id, race), series.number, series.first_to, series.previous, winner
    )


def _seat_view(
    race: Race, number: int, place: int, viewer: str | None, context: Context
) -> SeatView:
    seat = race.seats[number]
    visible = context.boards and may_see(race, viewer, number, context.now)
    return SeatView(
        seat=number,
        player=seat.player,
        name=context.names[seat.player],
        bot=seat.bot,
        level=seat.level,
        ready=seat.ready_at is not None,
        ready_at=seat.ready_at,
        status=seat.status,
        home=seat.table.home,
        score=seat.score,
        moves=seat.commands,
        hinted=seat.hinted,
        time_ms=seat.time_ms,
        board=seat.table.board() if visible else None,
        redeals=seat.table.redeals if visible else None,
        undoable=seat.undoable if visible else None,
        scored_ms=seat.scored_at - race.starts_at if seat.scored_at else None,
        away=seat.player in context.away,
        place=place,
        lag_ms=seat.lag_ms,
        round_trip_ms=context.round_trips.get(seat.player),
    )
