"""Routes for ghosts, and the page of a ghost's link."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import asdict

from samedeal.features.ghosts.challenges import ChallengeLists, count_challenge
from samedeal.features.ghosts.ghosts import (
    find_ghost,
    ghost_verdict,
    ghost_view,
    plan_ghost_race,
    store_ghost,
)
from samedeal.features.ghosts.runs import RecordedRun, compare_with_log, follow
from samedeal.features.ghosts.wire import (
    Challenges,
    ChallengesQuery,
    Ghost,
    GhostRaces,
    GhostReport,
    NewGhost,
    Pace,
)
from samedeal.features.results.extensions import Projection, SourceComparer
from samedeal.infra.archive.problems import ArchiveProblem
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import RaceView
from samedeal.race.commands import Join
from samedeal.rules.games import GAMES
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.queries import MOST_ROWS, Rows
from samedeal.web.routing import Context
from samedeal.web.throttle import Limit
from samedeal.web.wording import name_text

feature = Feature(
    __package__,
    extensions=[
        Projection(count_challenge),
        SourceComparer("ghost", compare_with_log),
    ],
)


@feature.post("/races/{race_id}/ghost", limit=Limit.WORK)
async def make_ghost(hub: Hub, race_id: str, player: Player, body: NewGhost) -> Ghost:
    """A link that challenges others to a finished run. It is the same for all who ask."""
    race = (await hub.revealed(race_id)).race
    seat = race.seat_of.get(player.id, race.standings[0].seat) if body.seat is None else body.seat
    if seat not in race.seats:
        raise Refusal.of("no_run_in_seat", seats=", ".join(map(str, race.seats)))
    run = RecordedRun(race_id, race, seat)
    await store_ghost(hub, run)
    return await ghost_view(hub, run)


@feature.get("/ghosts/{ghost_id}")
async def show_ghost(hub: Hub, ghost_id: str) -> Ghost:
    """Whose run it is, and how it ended."""
    return await ghost_view(hub, await find_ghost(hub, ghost_id))


@feature.post("/ghosts/{ghost_id}/races", status=201, limit=Limit.RACES)
async def race_ghost(hub: Hub, offer: Offer, ghost_id: str, player: Player) -> RaceView:
    """An unrated race of one on the ghost's deal, with the caller seated."""
    plan = plan_ghost_race(await find_ghost(hub, ghost_id))
    offer.require(plan.settings.game)
    race_id = await hub.create(plan, [(player.id, Join(player.bot))])
    return await hub.view(race_id, player.id)


@feature.get("/ghosts/{ghost_id}/races")
async def show_ghost_races(
    hub: Hub, challenges: ChallengeLists, ghost_id: str, viewer: str | None, query: ChallengesQuery
) -> GhostRaces:
    """How often a ghost was raced and beaten. Its owner and its racers also learn by whom."""
    return await challenges.against(await find_ghost(hub, ghost_id), viewer, query.limit)


@feature.get("/me/challenges")
async def show_challenges(
    challenges: ChallengeLists, player: Player, query: ChallengesQuery
) -> Challenges:
    """Other players' races against the caller's ghosts."""
    return Challenges(await challenges.received_by(player.id, query.limit))


@feature.get("/races/{race_id}/pace", limit=Limit.WORK)
async def show_pace(hub: Hub, race_id: str) -> Pace:
    """The recorded run that a ghost race is against."""
    race = await hub.race(race_id)
    if race.policy.leaderboard != "ghost" or (source := race.created.source) is None:
        raise Refusal.of("not_a_ghost_race")
    finished = await hub.revealed(source.race)
    run = RecordedRun(source.race, finished.race, source.seat or 0)
    _, points = follow(finished.events, run.seat)
    return Pace(**asdict(await ghost_view(hub, run)), pace=points)


class _PageQuery(Struct):
    top: Rows = 25


@feature.page("/g/{ghost_id}", "ghost.html")
async def ghost_page(
    hub: Hub, challenges: ChallengeLists, ghost_id: str, viewer: str | None, query: _PageQuery
) -> Context:
    run = await find_ghost(hub, ghost_id)
    return {
        "ghost": await ghost_view(hub, run),
        "game": GAMES[run.race.created.game],
        "raced": await challenges.against(run, viewer, query.top),
        "top": query.top,
    }


@feature.section("report")
async def report_fields(
    hub: Hub, challenges: ChallengeLists, race_id: str, viewer: str | None
) -> GhostReport:
    race, tally = await hub.race(race_id), None
    if viewer and viewer in race.seat_of:
        tally = await challenges.tally(RecordedRun(race_id, race, race.seat_of[viewer]).ghost_id)
    return GhostReport(await ghost_verdict(hub, race), tally if tally and tally.raced else None)


@feature.section("solo-outcome")
async def solo_outcome(hub: Hub, race_id: str) -> str | None:
    race = await hub.race(race_id)
    if race.policy.leaderboard != "ghost":
        return None
    verdict = None
    with suppress(ArchiveProblem):
        verdict = await ghost_verdict(hub, race)
    if verdict is None:
        return "raced a ghost"
    verb = "lost to" if verdict.place > 1 else "beat" if verdict.ghost_place > 1 else "tied with"
    return f"{verb} the ghost of {name_text(verdict.ghost.name, verdict.ghost.bot)}"


class _ProfileQuery(Struct):
    challenges: Rows = 5


@feature.section("profile", "received.html")
async def received_challenges(
    challenges: ChallengeLists, player_id: str, viewer: str | None, query: _ProfileQuery
) -> Context | None:
    most = query.challenges
    found = await challenges.received_by(player_id, most + 1) if viewer == player_id else []
    more = most < min(len(found), MOST_ROWS)
    return {"challenges": found[:most], "more": more} if found else None
