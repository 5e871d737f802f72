"""Has a tournament's deals found before its races need them."""

from collections import Counter
from math import ceil

from samedeal.features.deals.reserves import SEARCH_FOR_S, Reserves
from samedeal.features.deals.search import Kind
from samedeal.tournament.events import RoundPlan
from samedeal.tournament.pairing import LARGEST_HEAT
from samedeal.tournament.state import Group, Tournament

# Deals are sought this long before a round is due or, if none is, after the latest change.
AHEAD_MS = 60 * 60 * 1000
# Of one kind. It is two races for each match of the largest bracket.
MOST_AHEAD = 1024


def deals_needed(state: Tournament) -> Counter[Kind]:
    """The most that the running round and the next can take, by the entrants so far."""
    needed, number, running = Counter[Kind](), len(state.rounds) + 1, state.running_round
    if running and (kind := _kind(running.plan)):
        needed[kind] += sum(_races_to_open(state, g) for g in running.groups if not g.done)
    if number <= state.last_round and (kind := _kind(state.plan_for(number))):
        needed[kind] += _next_groups(state) * state.rules.best_of
    return Counter({kind: min(count, MOST_AHEAD) for kind, count in needed.items() if count})


async def find_ahead(
    reserves: Reserves, tournament_id: str, state: Tournament, now: int
) -> int | None:
    """Returns when to call it again, should the tournament not change before that."""
    if state.over:
        plans = (*state.plans.values(), *(each.plan for each in (*state.rounds, *state.void)))
        kinds = map(_kind, (*plans, state.plan_for(state.last_round)))
        await reserves.release(tournament_id, set(filter(None, kinds)))
        return None
    if state.next_round_at and now < state.next_round_at - AHEAD_MS:
        return state.next_round_at - AHEAD_MS
    lively = state.next_round_at or now < state.at + AHEAD_MS
    if lively and await reserves.fill(tournament_id, deals_needed(state)):
        return now + SEARCH_FOR_S * 1000 // 2
    return None


def _kind(plan: RoundPlan) -> Kind | None:
    """None if its deals take no search."""
    settings = plan.settings
    return None if settings.deal == "any" else Kind(settings.game, settings.deal)


def _races_to_open(state: Tournament, group: Group) -> int:
    dealt = sum(bool(each.race) and not each.again for each in group.fixtures)
    return state.rules.best_of - dealt


def _next_groups(state: Tournament) -> int:
    """Byes aside."""
    if state.knockout and state.rounds:
        return len(state.rounds[-1].groups) // 2
    entrants = len(state.active)
    if entrants < 2:
        return 0
    if state.knockout:
        return entrants - (1 << (state.last_round - 1))
    return 1 if state.is_final(len(state.rounds) + 1) else ceil(entrants / LARGEST_HEAT)
