"""Ghosts: a link to a finished run's deal, and that run's pace to race against."""

from msgspec.structs import asdict, replace

from samedeal.features.ghosts.challenges import ChallengeLists
from samedeal.features.ghosts.links import GhostLinks
from samedeal.features.ghosts.runs import compare, follow, ghost_id, ghost_url
from samedeal.features.ghosts.wire import Ghost, GhostRaces, GhostTally, GhostVerdict, Pace
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import Source
from samedeal.race.commands import Join
from samedeal.race.opening import Plan
from samedeal.race.policies import GHOST, is_practice
from samedeal.race.state import Race
from samedeal.records.hurrying import was_hurried
from samedeal.rules.dealing import parse_deck

_COUNTDOWN_S = 3


class Ghosts:
    def __init__(self, hub: Hub, challenges: ChallengeLists) -> None:
        self._hub = hub
        self._links = GhostLinks(hub.store.database)
        self.challenges = challenges

    async def make(self, race_id: str, seat: int | None, player: str) -> Ghost:
        """The ghost of one seat's run. Everybody who asks gets the same one."""
        race = await self._revealed(race_id)
        if seat is None:
            seat = race.seat_of.get(player, race.standings[0].seat)
        if seat not in race.seats:
            taken = ", ".join(map(str, race.seats))
            raise Refusal.of("no_run_in_seat", seats=taken)
        ghost = await self._ghost(race_id, race, seat)
        await self._links.add(ghost.id, Source(race_id, seat))
        return ghost

    async def find(self, link: str) -> Ghost:
        source = await self._source(link)
        return await self._ghost(source.race, await self._revealed(source.race), source.seat or 0)

    async def challenge(self, link: str, player: Player) -> str:
        """Creates a race for one player, with the ghost's deal and settings. Returns its id."""
        source = await self._source(link)
        race = await self._revealed(source.race)
        dealt, packs = race.dealt, race.opening.game.packs
        alone = {"seats": 1, "countdown_s": _COUNTDOWN_S, "listed": False, "deal": "any"}
        plan = Plan(
            settings=replace(race.settings, **alone),
            deal=parse_deck(dealt.deck, packs) if dealt.seed is None else dealt.seed,
            policy=GHOST,
            known_deal=True,
            opening=dealt.opening,
            source=source,
        )
        return await self._hub.create(plan, [(player.id, Join(player.bot))])

    async def pace(self, race_id: str) -> Pace:
        """The pace of the ghost that a race is against."""
        race = await self._hub.race(race_id)
        created = race.created
        if race.policy.leaderboard != "ghost" or created.source is None:
            raise Refusal.of("not_a_ghost_race")
        source, seat = await self._hub.revealed(created.source.race), created.source.seat or 0
        _, points = follow(source.events, seat)
        ghost = await self._ghost(source.id, source.race, seat)
        return Pace(**asdict(ghost), pace=points)

    async def verdict(self, race: Race) -> GhostVerdict | None:
        """Who came first in a finished race. None without a ghost, or if its log is lost."""
        if race.policy.leaderboard != "ghost" or (source := race.created.source) is None:
            return None
        try:
            run = (source.race, await self._hub.race(source.race), source.seat or 0)
        except NoSuchRace:
            return None
        against = compare(race, *run)
        return GhostVerdict(await self._ghost(*run), source, against.place, against.ghost_place)

    async def tally(self, race_id: str, race: Race, player: str | None) -> GhostTally | None:
        """For the ghost of the player's own run. None until somebody has raced it."""
        if player is None or player not in race.seat_of:
            return None
        tally = await self.challenges.tally(ghost_id(race_id, race, race.seat_of[player]))
        return tally if tally.raced else None

    async def races(self, link: str, viewer: str | None, most: int) -> GhostRaces:
        source = await self._source(link)
        owner = (await self._revealed(source.race)).seats[source.seat or 0].player
        return await self.challenges.against(link, owner, viewer, most)

    async def _source(self, link: str) -> Source:
        if source := await self._links.source(link):
            return source
        raise Refusal.of("no_such_ghost")

    async def _revealed(self, race_id: str) -> Race:
        return (await self._hub.revealed(race_id)).race

    async def _ghost(self, race_id: str, race: Race, number: int) -> Ghost:
        seat, ghost = race.seats[number], ghost_id(race_id, race, number)
        [name] = (await self._hub.store.players.names([seat.player])).values()
        return Ghost(
            id=ghost,
            url=ghost_url(ghost),
            game=race.created.game,
            name=name,
            bot=seat.bot,
            status=seat.status,
            home=seat.table.home,
            score=seat.score,
            time_ms=seat.time_ms or 0,
            practice=is_practice(race.policy, len(race.seats)),
            opening_moves=len(race.dealt.opening),
            hurried=was_hurried(race, number),
        )
