"""Creates a race from a player's settings."""

from msgspec import UNSET
from msgspec.structs import replace

from samedeal.features.deals.dealer import Dealer
from samedeal.live.hub import Hub
from samedeal.protocol.settings import NewRace, Settings, usual_time_limit_s
from samedeal.race.creation import Plan
from samedeal.race.events import Series, Terms
from samedeal.race.policies import FRIENDLY, RATED, require_rateable
from samedeal.rules.games import Game
from samedeal.web.given_deals import given_deal


async def create_race(
    hub: Hub, dealer: Dealer, creator: str, game: Game, wanted: NewRace, address: str
) -> str:
    given = given_deal(game, wanted)
    grade = "any" if given is not None else "fair" if wanted.deal is UNSET else wanted.deal
    limit = wanted.time_limit_s or usual_time_limit_s(game)
    chosen = Settings(**{name: getattr(wanted, name) for name in Settings.__struct_fields__})
    if wanted.rated:
        require_rateable(chosen, known_deal=given is not None)
    plan = Plan(
        settings=replace(chosen, game=game.id, deal=grade, time_limit_s=limit),
        deal=await dealer.seed(game.id, grade, address) if given is None else given,
        policy=RATED if wanted.rated else FRIENDLY,
        creator=creator,
        known_deal=given is not None,
        series=Series(first_to=wanted.first_to) if wanted.first_to else None,
        terms=Terms(host_starts=True) if wanted.host_starts else None,
    )
    return await hub.create(plan)
