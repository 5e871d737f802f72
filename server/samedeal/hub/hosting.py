"""New races from what a player asks for: by settings, or as a rematch."""

from contextlib import suppress

from msgspec import UNSET
from msgspec.structs import asdict, replace

from samedeal.hub.dealer import Dealer
from samedeal.hub.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NewRace, Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Join
from samedeal.race.opening import Plan
from samedeal.race.standings import next_tally
from samedeal.rules.dealing import Deck, parse_deck
from samedeal.rules.errors import NotationError
from samedeal.rules.games import find_game
from samedeal.store.keys import RaceKeys, derived_id
from samedeal.store.logs import NoSuchRace


async def create_race(hub: Hub, dealer: Dealer, creator: str, wanted: NewRace) -> str:
    try:
        game = find_game(wanted.game).id
    except NotationError as error:
        raise Refusal("bad_request", f"game: {error}") from None
    given = _given_deal(wanted)
    grade = "any" if given is not None else "fair" if wanted.deal is UNSET else wanted.deal
    chosen = {name: value for name, value in asdict(wanted).items() if name not in ("seed", "deck")}
    settings = Settings(**{**chosen, "game": game, "deal": grade})
    deal = await dealer.seed(game, grade) if given is None else given
    plan = Plan(settings=settings, deal=deal, creator=creator, known_deal=given is not None)
    return await hub.create(plan)


async def create_rematch(hub: Hub, dealer: Dealer, race_id: str, player: str) -> str:
    """A friendly race on a fresh deal, the same one for all who ask. The server's bots stay."""
    race, view = await hub.race(race_id), await hub.view(race_id, player)
    if race.status != "finished":
        raise Refusal("not_finished", "A rematch has to wait until this race has finished.")
    if player not in race.seat_of and player != race.created.creator:
        raise Refusal("forbidden", "Only those who raced can ask for a rematch.")
    if view.rematch:
        with suppress(NoSuchRace):
            if (await hub.race(view.rematch)).status != "cancelled":
                return view.rematch

    settings = replace(
        race.settings,
        deal="fair" if race.created.known_deal else race.settings.deal,
        # A quick match is listed to be watched. Its rematch would be listed for strangers to join.
        listed=race.settings.listed and race.created.kind == "friendly",
    )
    deal = await dealer.seed(settings.game, settings.deal)
    plan = Plan(settings=settings, deal=deal, creator=player, tally=next_tally(race))
    bots = [
        (seat.player, command)
        for seat in race.seats.values()
        if seat.level
        for command in (Join(True, seat.level), Ready())
    ]
    # Its id is derived, so that two players who ask at once create one race.
    rematch = derived_id(f"rematch:{race_id}:{view.rematch or race_id}")
    await hub.create(plan, bots, rematch)
    await hub.store.logs.link_rematch(RaceKeys(race_id), rematch)
    return rematch


def _given_deal(wanted: NewRace) -> str | Deck | None:
    if wanted.seed is not None and wanted.deck is not None:
        raise Refusal("bad_request", "Give a seed or a deck, not both.")
    if (wanted.seed, wanted.deck) != (None, None) and wanted.deal not in (UNSET, "any"):
        raise Refusal("bad_request", "A seed or a deck takes the place of deal. Give only one.")
    try:
        return wanted.seed if wanted.deck is None else parse_deck(wanted.deck)
    except NotationError as error:
        raise Refusal("bad_request", f"deck: {error}") from None
