"""The first two events of a race."""

from hashlib import sha256
from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import Source
from samedeal.race.events import FORMAT_VERSION, Assignment, Created, Dealt, Series, Terms
from samedeal.race.policies import FRIENDLY, kind_of
from samedeal.race.rulesets import latest_ruleset
from samedeal.rules.dealing import Deck, deck_text, parse_deck, shuffle
from samedeal.rules.games import Game
from samedeal.rules.numbered import numbered_deck

# A seed, a deal's number, or the deck itself.
Deal: TypeAlias = str | int | Deck


class Plan(Struct, frozen=True, kw_only=True):
    """A race to create.

    `lobby_ms` is how long it may wait to be started; without it, the server's setting holds.
    """

    settings: Settings
    deal: Deal
    policy: Policy = FRIENDLY
    creator: str | None = None
    known_deal: bool = False
    lobby_ms: int | None = None
    embargo_until: int | None = None
    opening: tuple[str, ...] = ()
    tally: dict[str, int] = {}
    source: Source | None = None
    series: Series | None = None
    terms: Terms | None = None
    assignment: Assignment | None = None


def deck_of(game: Game, deal: Deal) -> Deck:
    if isinstance(deal, str):
        return shuffle(deal, game.packs)
    return numbered_deck(game, deal) if isinstance(deal, int) else deal


def deal_of(game: Game, dealt: Dealt) -> Deal:
    """A race's deal as it was given, so that another race can have it."""
    if dealt.number is not None:
        return dealt.number
    return parse_deck(dealt.deck, game.packs) if dealt.seed is None else dealt.seed


def commit_to(salt: str, game: str, deck: tuple[str, ...]) -> str:
    return sha256(f"{salt}:{game}:{' '.join(deck)}".encode()).hexdigest()


def open_race(plan: Plan, salt: str, now: int, lobby_ms: int) -> tuple[Created, Dealt]:
    ruleset = latest_ruleset()
    game = ruleset.games[plan.settings.game]
    seed = plan.deal if isinstance(plan.deal, str) else None
    number = plan.deal if isinstance(plan.deal, int) else None
    deck = deck_text(deck_of(game, plan.deal))
    start_by = now + (plan.lobby_ms or lobby_ms)
    created = Created(
        seq=1,
        at=now,
        format_version=FORMAT_VERSION,
        rules_version=ruleset.version,
        game=game.id,
        settings=plan.settings,
        commitment=commit_to(salt, game.id, deck),
        # A run that started later could still be under way when the deal is revealed.
        start_by=min(start_by, plan.embargo_until or start_by),
        kind=kind_of(plan.policy),
        creator=plan.creator,
        known_deal=plan.known_deal,
        rated=plan.policy.rated,
        embargo_until=plan.embargo_until,
        tally=plan.tally,
        source=plan.source,
        policy=plan.policy,
        rules=game.spec,
        series=plan.series,
        terms=plan.terms,
        assignment=plan.assignment,
    )
    return created, Dealt(2, now, seed, salt, deck, plan.opening, number)
