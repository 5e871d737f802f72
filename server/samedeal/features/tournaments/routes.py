"""Routes for creating, entering and running a tournament."""

import asyncio
from contextlib import suppress
from itertools import islice

from msgspec import ValidationError, convert

from samedeal.features.bots.runner import BotRunner
from samedeal.features.bots.seating import free_names
from samedeal.features.tournaments.directory import Directory
from samedeal.features.tournaments.forms import checked_plan, checked_rules
from samedeal.features.tournaments.logs import SCHEDULE, TournamentKeys
from samedeal.features.tournaments.races import TournamentRaces, index_report
from samedeal.features.tournaments.runner import Runner
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.infra.timers import wake_up
from samedeal.live.connection import Connection, Link
from samedeal.live.hub import Hub
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import ROUNDS
from samedeal.protocol.names import server_bot_id
from samedeal.protocol.to_server import Leave
from samedeal.protocol.tournaments import (
    Entered,
    NewBots,
    NewRound,
    NewTournament,
    RoundNumber,
    TournamentChanges,
    TournamentView,
    WhichRound,
)
from samedeal.race.commands import Evict
from samedeal.tournament import commands
from samedeal.tournament.decisions import require_organiser
from samedeal.tournament.state import Tournament
from samedeal.web.config import Config
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.services import Services
from samedeal.web.sockets import SocketRoute
from samedeal.web.throttle import Limit, Spend

_LOOK_FOR_RACES_S = 0.05


class _Sockets:
    def __init__(self, services: Services) -> None:
        self._tournaments = services[Tournaments]

    async def find(self, tournament_id: str) -> object:
        return await self._tournaments.state(tournament_id)

    async def connect(
        self, tournament_id: str, player: str | None, link: Link, limited: bool
    ) -> Connection:
        return await self._tournaments.room(tournament_id).connect(link, player, limited)


async def _free_places_of(store: Store, player: str) -> None:
    """The runner takes barred entrants out whenever it looks at a tournament."""
    for keys in map(TournamentKeys, await Directory(store).ids_with(player)):
        await store.database.call("ZADD", keys.shared(SCHEDULE), 0, keys.id)
        await store.database.call(*wake_up(keys.partition, SCHEDULE, 0))


feature = Feature(
    __package__,
    background=[Tournaments, TournamentRaces, Runner],
    indexes=[index_report],
    barred_handlers=[_free_places_of],
    sockets=[SocketRoute("/tournaments/{id}/ws", _Sockets)],
    keys_not_backed_up=[r"\{\d+\}:(tournaments|tournament-reports|tournament-lease:.*)"],
)


@feature.post("/tournaments", status=201, limit=Limit.TOURNAMENTS)
async def create_tournament(
    tournaments: Tournaments,
    hub: Hub,
    config: Config,
    offer: Offer,
    player: Player,
    body: NewTournament,
) -> TournamentView:
    """Create a tournament. Its organiser is not entered by that."""
    rules = checked_rules(body, offer, hub.store.clock.now(), config.lobby_timeout_s)
    return await tournaments.view(await tournaments.create(player.id, rules), player.id)


@feature.get("/tournaments/{tournament_id}")
async def show_tournament(
    tournaments: Tournaments, tournament_id: str, viewer: str | None
) -> TournamentView:
    """A tournament, with its whole table and all its races."""
    return await tournaments.view(tournament_id, viewer)


@feature.post("/tournaments/{tournament_id}/join")
async def enter(tournaments: Tournaments, tournament_id: str, player: Player) -> Entered:
    """Enter, or come back, from the next round on. Asking again changes nothing."""
    state = await tournaments.command(tournament_id, player.id, commands.Enter(player.bot))
    return Entered(player.id, state.status_of(player.id))


@feature.post("/tournaments/{tournament_id}/withdraw")
async def withdraw(
    tournaments: Tournaments, hub: Hub, tournament_id: str, player: Player
) -> Entered:
    """Be left out until one joins again. Points stay, and so does a run that is under way."""
    state = await tournaments.command(tournament_id, player.id, commands.Withdraw())
    await _tell_race(hub, state, player.id, Leave())
    known = player.id in state.entrants
    return Entered(player.id, state.status_of(player.id) if known else "withdrawn")


@feature.post("/tournaments/{tournament_id}/rounds", slow=True)
async def start_round(
    tournaments: Tournaments, runner: Runner, tournament_id: str, player: Player, body: WhichRound
) -> TournamentView:
    """The organiser starts a round, once. The answer waits until its races have their deals."""
    state = await runner.start_round(tournament_id, player.id, body.round)
    while any(not fixture.race for _, fixture in state.open_fixtures()):
        await asyncio.sleep(_LOOK_FOR_RACES_S)
        state = await tournaments.state(tournament_id)
    return await tournaments.view(tournament_id, player.id)


@feature.route("PUT", "/tournaments/{tournament_id}/rounds/{number}")
async def plan_round(
    tournaments: Tournaments,
    offer: Offer,
    tournament_id: str,
    number: str,
    player: Player,
    body: NewRound,
) -> TournamentView:
    """The organiser changes a round that has not begun, or adds one after the last."""
    command = commands.PlanRound(_round_number(number), checked_plan(body, offer))
    await tournaments.command(tournament_id, player.id, command)
    return await tournaments.view(tournament_id, player.id)


@feature.post("/tournaments/{tournament_id}/void")
async def void_round(
    tournaments: Tournaments, tournament_id: str, player: Player, body: WhichRound
) -> TournamentView:
    """The organiser strikes out the latest round, which is then played again."""
    await tournaments.command(tournament_id, player.id, commands.VoidRound(body.round))
    return await tournaments.view(tournament_id, player.id)


@feature.route("PATCH", "/tournaments/{tournament_id}")
async def change_tournament(
    tournaments: Tournaments, tournament_id: str, player: Player, body: TournamentChanges
) -> TournamentView:
    """The organiser pauses or resumes. Races that are open go on, but no other opens."""
    await tournaments.command(tournament_id, player.id, commands.Pause(body.paused))
    return await tournaments.view(tournament_id, player.id)


@feature.post("/tournaments/{tournament_id}/end")
async def end_tournament(
    tournaments: Tournaments, tournament_id: str, player: Player
) -> TournamentView:
    """The organiser ends it as it stands. A round that is running is void."""
    await tournaments.command(tournament_id, player.id, commands.End())
    return await tournaments.view(tournament_id, player.id)


@feature.route("DELETE", "/tournaments/{tournament_id}/entrants/{player_id}")
async def remove_entrant(
    tournaments: Tournaments, hub: Hub, tournament_id: str, player_id: str, player: Player
) -> None:
    """The organiser removes an entrant for good, also from the race that they are in."""
    state = await tournaments.command(tournament_id, player.id, commands.Remove(player_id))
    await _tell_race(hub, state, player_id, Evict())


@feature.post("/tournaments/{tournament_id}/bots", status=201)
async def add_bots(
    tournaments: Tournaments,
    bots: BotRunner,
    spend: Spend,
    tournament_id: str,
    player: Player,
    body: NewBots,
) -> TournamentView:
    """The organiser enters some of the server's bots."""
    require_organiser(await tournaments.state(tournament_id), player.id)
    bots.require_capacity()
    spend(Limit.BOTS, body.count)
    taken = tournaments.room(tournament_id).audience.names.values()
    for name in list(islice(free_names(body.level, taken), body.count)):
        bot = commands.AddBot(server_bot_id(name), body.level)
        await tournaments.command(tournament_id, player.id, bot)
    return await tournaments.view(tournament_id, player.id)


async def _tell_race(hub: Hub, state: Tournament, player: str, command: Leave | Evict) -> None:
    """So that the others need not wait. If it fails, the race's own time limits take over."""
    for group, fixture in state.open_fixtures():
        if fixture.race and player in group.players:
            with suppress(Refusal):
                await hub.command(fixture.race, player, command)


def _round_number(text: str) -> int:
    try:
        number: int = convert(text, RoundNumber, strict=False)
    except ValidationError:
        raise Refusal.of("no_such_round", last=ROUNDS) from None
    return number
