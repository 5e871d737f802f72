"""Checks what an organiser asks for, and fills in the defaults."""

from msgspec import UNSET

from samedeal.infra.clock import DAY_MS
from samedeal.players.grading import most_telling
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import TOURNAMENT_NAME_CHARACTERS
from samedeal.protocol.names import readable_name
from samedeal.protocol.tournaments import NewRound, NewTournament, RoundSettings
from samedeal.tournament.events import RoundPlan, Rules
from samedeal.web.queries import game_id

READY_S = 60

# A start of "now" by a clock that is a little slow is no mistake.
_EARLIEST_MS, _LATEST_MS = -60_000, 366 * DAY_MS


def checked_rules(wanted: NewTournament, now: int, lobby_timeout_s: int) -> Rules:
    if wanted.format == "knockout" and wanted.final is not None:
        raise Refusal.of("final_in_knockout")
    if wanted.format == "points" and wanted.best_of != 1:
        raise Refusal.of("best_of_in_points")
    if wanted.starts_at is not None and not _EARLIEST_MS <= wanted.starts_at - now <= _LATEST_MS:
        raise Refusal.of("start_out_of_range")
    return Rules(
        name=readable_name(wanted.name, TOURNAMENT_NAME_CHARACTERS),
        format=wanted.format,
        rounds=tuple(map(checked_plan, wanted.rounds)),
        final=wanted.final,
        best_of=wanted.best_of,
        starts_at=wanted.starts_at,
        break_s=wanted.break_s,
        ready_s=wanted.ready_s or min(READY_S, lobby_timeout_s),
        listed=wanted.listed,
    )


def checked_plan(wanted: NewRound) -> RoundPlan:
    game = game_id(wanted.game)
    if wanted.seed is not None and wanted.deal not in (UNSET, "any"):
        raise Refusal.of("deal_given_twice")
    grade = most_telling(game) if wanted.deal is UNSET else wanted.deal
    chosen = {name: getattr(wanted, name) for name in RoundSettings.__struct_fields__}
    chosen["game"], chosen["deal"] = game, grade if wanted.seed is None else "any"
    return RoundPlan(RoundSettings(**chosen), wanted.seed)
