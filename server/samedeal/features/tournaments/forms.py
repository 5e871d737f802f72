"""Checks what an organiser asks for, and fills in the defaults."""

from msgspec import UNSET

from samedeal.infra.clock import DAY_MS
from samedeal.players.grading import most_telling
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import TOURNAMENT_NAME_CHARACTERS
from samedeal.protocol.names import readable_name
from samedeal.protocol.settings import usual_time_limit_s
from samedeal.protocol.tournaments import NewRound, NewTournament, RoundSettings
from samedeal.tournament.events import RoundPlan, Rules
from samedeal.web.given_deals import given_deal
from samedeal.web.offer import Offer

READY_S = 60

# A start of "now" by a clock that is a little slow is no mistake.
_EARLIEST_MS, _LATEST_MS = -60_000, 366 * DAY_MS


def checked_rules(wanted: NewTournament, offer: Offer, now: int, lobby_timeout_s: int) -> Rules:
    if wanted.format == "knockout" and wanted.final is not None:
        raise Refusal.of("final_in_knockout")
    if wanted.format == "points" and wanted.best_of != 1:
        raise Refusal.of("best_of_in_points")
    if wanted.starts_at is not None and not _EARLIEST_MS <= wanted.starts_at - now <= _LATEST_MS:
        raise Refusal.of("start_out_of_range")
    return Rules(
        name=readable_name(wanted.name, TOURNAMENT_NAME_CHARACTERS),
        format=wanted.format,
        rounds=tuple(checked_plan(each, offer) for each in wanted.rounds),
        final=wanted.final,
        best_of=wanted.best_of,
        starts_at=wanted.starts_at,
        break_s=wanted.break_s,
        ready_s=wanted.ready_s or min(READY_S, lobby_timeout_s),
        listed=wanted.listed,
    )


def checked_plan(wanted: NewRound, offer: Offer) -> RoundPlan:
    game = offer.require(wanted.game)
    given = given_deal(game, wanted)
    grade = most_telling(game.id) if wanted.deal is UNSET else wanted.deal
    chosen = {name: getattr(wanted, name) for name in RoundSettings.__struct_fields__}
    chosen["game"], chosen["deal"] = game.id, grade if given is None else "any"
    chosen["time_limit_s"] = wanted.time_limit_s or usual_time_limit_s(game)
    return RoundPlan(RoundSettings(**chosen), wanted.seed, wanted.number)
