"""Practice on a finished race's deal, from its first card or from any racer's position."""

from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import COMMANDS_A_SEAT
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import Source
from samedeal.race.creation import Plan, deal_of
from samedeal.race.events import Moved, Undone
from samedeal.race.policies import PRACTICE
from samedeal.race.state import Race, Seat
from samedeal.records.positions import commands_of, rewind

# Practice made from practice adds to the opening, which every reader of the log plays again.
LONGEST_OPENING = COMMANDS_A_SEAT

# Logs hold this value, and profiles know by it which results to leave out, so it never changes.
PLAYING_ON = replace(PRACTICE, title="Playing on")

_TIME_LIMIT_S = 3600


def plan_practice(race: Race, source: Source, move: int | None, player: str) -> Plan:
    """From the position of the source's seat after `move` commands, or without a seat the deal."""
    opening: tuple[str, ...] = ()
    if source.seat is not None:
        seat = rewind(race, source.seat, move)
        if seat.table.won:
            raise Refusal.of("already_won")
        opening = (*race.dealt.opening, *_moves_not_undone(seat))
    if len(opening) > LONGEST_OPENING:
        raise Refusal.of("too_far", limit=LONGEST_OPENING)
    settings = Settings(
        race.created.game,
        seats=1,
        time_limit_s=_TIME_LIMIT_S,
        countdown_s=0,
        undo="free",
        deal="any",
    )
    return Plan(
        settings=settings,
        deal=deal_of(race.opening.game, race.dealt),
        policy=PRACTICE,
        creator=player,
        known_deal=True,
        opening=opening,
        source=source,
    )


def plan_playing_on(race_id: str, race: Race, player: str) -> Plan:
    """From where the player stood when the race ended."""
    if player not in race.seat_of:
        raise Refusal.of("not_seated")
    if not was_cut_off(race, player):
        raise Refusal.of("not_cut_off")
    plan = plan_practice(race, Source(race_id, race.seat_of[player]), None, player)
    return replace(plan, policy=PLAYING_ON)


def was_cut_off(race: Race, player: str) -> bool:
    return player in race.seat_of and race.seats[race.seat_of[player]].status == "timed_out"


def _moves_not_undone(seat: Seat) -> list[str]:
    moves = []
    for command in commands_of(seat):
        if isinstance(command, Moved):
            moves.append(command.move)
        elif isinstance(command, Undone):
            moves.pop()
    return moves
