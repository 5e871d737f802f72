"""Ghosts: a link to a finished run's deal, and that run's pace to race against."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from samedeal.hub.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import Ghost, Pace
from samedeal.protocol.views import Source
from samedeal.race.commands import Join
from samedeal.race.events import Event, SeatCommand, Started
from samedeal.race.evolving import evolve, fold
from samedeal.race.opening import Plan
from samedeal.race.secrecy import require_revealed
from samedeal.race.state import Race
from samedeal.rules.dealing import parse_deck
from samedeal.store.ghosts import GhostLinks
from samedeal.store.keys import derived_id

_COUNTDOWN_S = 3


class Ghosts:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._links = GhostLinks(hub.store.database)

    async def make(self, race_id: str, seat: int | None, player: str) -> Ghost:
        """A run has one ghost, whoever asks."""
        race = await self._revealed(race_id)
        if seat is None:
            seat = race.seat_of.get(player, race.standings[0].seat)
        if seat not in race.seats:
            taken = ", ".join(map(str, race.seats))
            raise Refusal("bad_request", f"seat: Nobody raced there. Choose from {taken}.")
        ghost = await self._ghost(race_id, race, seat)
        await self._links.add(ghost.id, Source(race_id, seat))
        return ghost

    async def find(self, ghost_id: str) -> Ghost:
        source = await self._source(ghost_id)
        return await self._ghost(source.race, await self._revealed(source.race), source.seat or 0)

    async def challenge(self, ghost_id: str, player: Player) -> str:
        """A race of one, on the ghost's deal and terms."""
        source = await self._source(ghost_id)
        race = await self._revealed(source.race)
        dealt = race.dealt
        alone = {"seats": 1, "countdown_s": _COUNTDOWN_S, "listed": False, "deal": "any"}
        plan = Plan(
            settings=replace(race.settings, **alone),
            deal=parse_deck(dealt.deck) if dealt.seed is None else dealt.seed,
            kind="ghost",
            known_deal=True,
            opening=dealt.opening,
            source=source,
        )
        return await self._hub.create(plan, [(player.id, Join(player.bot))])

    async def pace(self, race_id: str) -> Pace:
        """Of the ghost that a race is against."""
        created = (await self._hub.race(race_id)).created
        if created.kind != "ghost" or created.source is None:
            raise Refusal("not_found", "This race is not against a ghost.")
        source, seat = created.source.race, created.source.seat or 0
        race, points = _follow(await self._hub.store.logs.read(source), seat)
        return Pace(**asdict(await self._ghost(source, race, seat)), pace=points)

    async def _source(self, ghost_id: str) -> Source:
        if source := await self._links.source(ghost_id):
            return source
        raise Refusal("not_found", "There is no such ghost. Check that the link is whole.")

    async def _revealed(self, race_id: str) -> Race:
        race = await self._hub.race(race_id)
        require_revealed(race, self._hub.store.clock.now())
        return race

    async def _ghost(self, race_id: str, race: Race, number: int) -> Ghost:
        seat = race.seats[number]
        [name] = (await self._hub.store.players.names([seat.player])).values()
        ghost_id = derived_id(f"ghost:{race_id}:{race.dealt.salt}:{number}")
        end = (seat.status, seat.table.home, seat.score, seat.time_ms or 0)
        return Ghost(ghost_id, f"/g/{ghost_id}", race.created.game, name, seat.bot, *end)


def _follow(log: Sequence[Event], number: int) -> tuple[Race, list[tuple[int, int, int]]]:
    """One seat's run. Seats never touch each other's cards, so the others' are left unplayed."""
    race, points = fold(log[:2]), []
    for event in log[2:]:
        if isinstance(event, SeatCommand) and event.seat != number:
            continue
        race = evolve(race, event)
        if isinstance(event, Started):
            points.append((0, race.opening.home, race.opening.score))
        elif isinstance(event, SeatCommand):
            standing = (race.seats[number].table.home, race.seats[number].score)
            if standing != points[-1][1:]:
                points.append((event.at - race.starts_at, *standing))
    return race, points
