"""Creates a race from a player's settings, or as a rematch."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import UNSET
from msgspec.structs import asdict, replace

from samedeal.features.deals.dealer import Dealer
from samedeal.infra.keys import RaceKeys, derived_id
from samedeal.infra.semaphores import Semaphores
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NewRace, Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.standings import next_tally
from samedeal.race.state import Race
from samedeal.rules.dealing import Deck, parse_deck
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, Game
from samedeal.web.queries import game_id


async def create_race(hub: Hub, dealer: Dealer, creator: str, wanted: NewRace, address: str) -> str:
    game = GAMES[game_id(wanted.game)]
    given = _given_deal(wanted, game)
    grade = "any" if given is not None else "fair" if wanted.deal is UNSET else wanted.deal
    chosen = {name: value for name, value in asdict(wanted).items() if name not in ("seed", "deck")}
    settings = Settings(**{**chosen, "game": game.id, "deal": grade})
    deal = await dealer.seed(game.id, grade, address) if given is None else given
    plan = Plan(settings=settings, deal=deal, creator=creator, known_deal=given is not None)
    return await hub.create(plan)


class Rematches:
    """A rematch is a friendly race on a new deal. All who ask get the same one, with its bots."""

    def __init__(self, hub: Hub, dealer: Dealer) -> None:
        self._hub = hub
        self._dealer = dealer
        self._creating = Semaphores(1)

    async def find_or_create(
        self, race_id: str, player: str, address: str, charge: Callable[[Race], object]
    ) -> str:
        """Only the request that creates it calls `charge`, which may refuse."""
        race = await self._hub.race(race_id)
        if race.status != "finished":
            raise Refusal.of("rematch_too_early")
        if player not in race.seat_of and player != race.created.creator:
            raise Refusal.of("rematch_for_racers")
        async with self._creating[race_id]:
            latest = (await self._hub.view(race_id, player)).rematch
            if latest:
                with suppress(NoSuchRace):
                    if (await self._hub.race(latest)).status != "cancelled":
                        return latest
            charge(race)
            # Its id is derived, so that two processes that are asked at once create one race.
            rematch = derived_id(f"rematch:{race_id}:{latest or race_id}")
            await self._create(rematch, race, player, address)
            await self._hub.store.logs.link_rematch(RaceKeys(race_id), rematch)
            return rematch

    async def _create(self, rematch: str, race: Race, creator: str, address: str) -> None:
        settings = replace(
            race.settings,
            deal="fair" if race.created.known_deal else race.settings.deal,
            # A reserved race is listed only for watching, but strangers could join its rematch.
            listed=race.settings.listed and race.policy.seating == "open",
        )
        deal = await self._dealer.seed(settings.game, settings.deal, address)
        plan = Plan(settings=settings, deal=deal, creator=creator, tally=next_tally(race))
        bots = [
            (seat.player, command)
            for seat in race.seats.values()
            if seat.level
            for command in (Join(True, seat.level), Ready())
        ]
        await self._hub.create(plan, bots, rematch)


def _given_deal(wanted: NewRace, game: Game) -> str | Deck | None:
    if wanted.seed is not None and wanted.deck is not None:
        raise Refusal.of("seed_and_deck")
    if (wanted.seed, wanted.deck) != (None, None) and wanted.deal not in (UNSET, "any"):
        raise Refusal.of("deal_given_twice")
    try:
        return wanted.seed if wanted.deck is None else parse_deck(wanted.deck, game.packs)
    except NotationError as error:
        raise Refusal.of("invalid_field", field="deck", problem=str(error)) from None
