"""Creates a race from a player's settings."""

from msgspec import UNSET

from samedeal.features.deals.dealer import Dealer
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NewRace, Settings
from samedeal.race.creation import Plan
from samedeal.race.events import Series, Terms
from samedeal.rules.dealing import Deck, parse_deck
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, Game
from samedeal.web.queries import game_id


async def create_race(hub: Hub, dealer: Dealer, creator: str, wanted: NewRace, address: str) -> str:
    game = GAMES[game_id(wanted.game)]
    given = _given_deal(wanted, game)
    grade = "any" if given is not None else "fair" if wanted.deal is UNSET else wanted.deal
    chosen = {name: getattr(wanted, name) for name in Settings.__struct_fields__}
    settings = Settings(**{**chosen, "game": game.id, "deal": grade})
    deal = await dealer.seed(game.id, grade, address) if given is None else given
    plan = Plan(
        settings=settings,
        deal=deal,
        creator=creator,
        known_deal=given is not None,
        series=Series(first_to=wanted.first_to) if wanted.first_to else None,
        terms=Terms(host_starts=True) if wanted.host_starts else None,
    )
    return await hub.create(plan)


def _given_deal(wanted: NewRace, game: Game) -> str | Deck | None:
    if wanted.seed is not None and wanted.deck is not None:
        raise Refusal.of("seed_and_deck")
    if (wanted.seed, wanted.deck) != (None, None) and wanted.deal not in (UNSET, "any"):
        raise Refusal.of("deal_given_twice")
    try:
        return wanted.seed if wanted.deck is None else parse_deck(wanted.deck, game.packs)
    except NotationError as error:
        raise Refusal.of("invalid_field", field="deck", problem=str(error)) from None
