"""What each append keeps, so that tournaments are found and listed without reading their logs.

It is all in the tournament's own partition, since an append can touch no other. It holds players'
ids and not their names, because a player may be renamed or erased later.
"""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct, msgpack

from samedeal.infra.event_log import Effect
from samedeal.infra.keys import LogKeys
from samedeal.protocol.tournaments import Format, TournamentStatus
from samedeal.tournament.state import Tournament

# A partition's hash of briefs, by id.
BRIEFS = "tournament-briefs"
# Its sorted sets of listed tournaments, by their `Brief.time`.
OPEN, FINISHED = "tournaments-open", "tournaments-finished"
# Its sorted sets that are read by a prefix: `player:id`, and `player:scope:time:id`.
MEMBERS, PODIUMS = "tournament-members", "tournament-podiums"
KEYS = (BRIEFS, OPEN, FINISHED, MEMBERS, PODIUMS)

MOST_LISTED = 6
_PODIUM = 3

Scope: TypeAlias = Literal["listed", "all"]


class Brief(Struct, kw_only=True):
    """`podium` has places by player. It, `people` and `bots` are set at the finish."""

    id: str
    name: str
    format: Format
    status: TournamentStatus
    listed: bool
    organiser: str
    entrants: int
    round: int
    rounds: int
    next_round_at: int | None
    paused: bool
    at: int
    known_deal: bool
    podium: dict[str, int]
    people: int
    bots: int

    @property
    def time(self) -> int:
        return self.next_round_at or self.at


def index(keys: LogKeys, before: Tournament | None, state: Tournament) -> Iterator[Effect]:
    """Without `before`, it gives all that is kept of the tournament."""
    brief = brief_of(keys.id, state)
    if state.status == "cancelled":
        yield "HDEL", keys.shared(BRIEFS), keys.id
    else:
        yield "HSET", keys.shared(BRIEFS), keys.id, msgpack.encode(brief)
    if brief.listed:
        yield from _listing(keys, state, brief)
    if before is None or before.entrants is not state.entrants or state.over:
        yield from _membership(keys, before, state)
    scopes: list[Scope] = ["all", "listed"] if brief.listed else ["all"]
    for player in brief.podium:
        for scope in scopes:
            yield "ZADD", keys.shared(PODIUMS), 0, f"{player}:{scope}:{brief.at:015}:{keys.id}"


def brief_of(tournament_id: str, state: Tournament) -> Brief:
    """Only those who made a move count for a podium, so idle entrants do not make a field."""
    played = _played(state) if state.status == "finished" else set()
    bots = sum(state.entrants[player].bot for player in played)
    return Brief(
        id=tournament_id,
        name=state.rules.name,
        format=state.rules.format,
        status=state.status,
        listed=state.rules.listed,
        organiser=state.created.organiser,
        entrants=len(state.standings or state.active),
        round=len(state.rounds),
        rounds=state.last_round,
        next_round_at=state.next_round_at,
        paused=state.paused and not state.over,
        at=state.at,
        known_deal=any(each.plan.known_deal for each in state.rounds),
        podium={
            each.player: each.place
            for each in state.standings
            if each.place <= _PODIUM
            and each.player in played
            and not state.entrants[each.player].removed
        },
        people=len(played) - bots,
        bots=bots,
    )


def _played(state: Tournament) -> set[str]:
    outcomes = (each for r in state.rounds for group in r.groups for each in group.outcomes)
    return {run.player for outcome in outcomes for run in outcome.runs if run.moved}


def _listing(keys: LogKeys, state: Tournament, brief: Brief) -> Iterator[Effect]:
    if not state.over:
        yield "ZADD", keys.shared(OPEN), brief.time, keys.id
        return
    yield "ZREM", keys.shared(OPEN), keys.id
    if brief.podium and not state.abandoned:
        yield "ZADD", keys.shared(FINISHED), brief.time, keys.id
        yield "ZREMRANGEBYRANK", keys.shared(FINISHED), 0, -MOST_LISTED - 1


def _membership(keys: LogKeys, before: Tournament | None, state: Tournament) -> Iterator[Effect]:
    were, are = _members(before) if before else set(), _members(state)
    if left := (were if before else {state.created.organiser, *state.entrants}) - are:
        yield "ZREM", keys.shared(MEMBERS), *(f"{player}:{keys.id}" for player in left)
    for player in are - were:
        yield "ZADD", keys.shared(MEMBERS), 0, f"{player}:{keys.id}"


def _members(state: Tournament) -> set[str]:
    """Somebody who is marked absent is one, so that they find the way back."""
    entered = (p for p, each in state.entrants.items() if not (each.withdrawn or each.removed))
    return set() if state.over else {state.created.organiser, *entered}
