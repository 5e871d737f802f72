"""Ghosts: a link to a finished run's deal, and that run's pace to race against."""

from msgspec.structs import replace

from samedeal.features.ghosts.runs import RecordedRun, compare, ghost_url
from samedeal.features.ghosts.wire import Ghost, GhostVerdict
from samedeal.infra.keys import is_id
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import Source
from samedeal.race.creation import Plan, deal_of
from samedeal.race.policies import GHOST, is_practice
from samedeal.race.state import Race
from samedeal.records.fast_forward import was_hurried

_SOURCES = "sd:{ghosts}:sources"
_COUNTDOWN_S = 3


async def store_ghost(hub: Hub, run: RecordedRun) -> None:
    await hub.store.database.call("HSETNX", _SOURCES, run.ghost_id, f"{run.race_id} {run.seat}")


async def find_ghost(hub: Hub, ghost_id: str) -> RecordedRun:
    stored = await hub.store.database.call("HGET", _SOURCES, ghost_id) if is_id(ghost_id) else None
    if stored is None:
        raise Refusal.of("no_such_ghost")
    race_id, seat = stored.decode().split()
    return RecordedRun(race_id, (await hub.revealed(race_id)).race, int(seat))


async def ghost_view(hub: Hub, run: RecordedRun) -> Ghost:
    race, seat = run.race, run.race.seats[run.seat]
    [name] = (await hub.store.players.names([seat.player])).values()
    return Ghost(
        id=run.ghost_id,
        url=ghost_url(run.ghost_id),
        game=race.created.game,
        name=name,
        bot=seat.bot,
        status=seat.status,
        home=seat.table.home,
        score=seat.score,
        time_ms=seat.time_ms or 0,
        practice=is_practice(race.policy, len(race.seats)),
        opening_moves=len(race.dealt.opening),
        hurried=was_hurried(race, run.seat),
        lag_ms=seat.lag_ms,
    )


def plan_ghost_race(run: RecordedRun) -> Plan:
    """A race for one player, with the run's deal and settings."""
    dealt = run.race.dealt
    alone = {"seats": 1, "countdown_s": _COUNTDOWN_S, "listed": False, "deal": "any"}
    return Plan(
        settings=replace(run.race.settings, **alone),
        deal=deal_of(run.race.opening.game, dealt),
        policy=GHOST,
        known_deal=True,
        opening=dealt.opening,
        source=Source(run.race_id, run.seat),
    )


async def ghost_verdict(hub: Hub, race: Race) -> GhostVerdict | None:
    """Who came first in a finished race. None without a ghost, or if its log is lost."""
    if race.policy.leaderboard != "ghost" or (source := race.created.source) is None:
        return None
    try:
        run = RecordedRun(source.race, await hub.race(source.race), source.seat or 0)
    except NoSuchRace:
        return None
    against = compare(race, run)
    return GhostVerdict(await ghost_view(hub, run), source, against.place, against.ghost_place)
