"""Whether a log could have happened.

No event is trusted. Each is traced to the command that would have caused it, the race decides
that command again, and the outcome must be the very same event.
"""

from collections.abc import Iterable, Mapping

from samedeal.protocol.errors import Refusal
from samedeal.protocol.policy import Policy
from samedeal.race import events
from samedeal.race.creation import commit_to, deal_of, deck_of
from samedeal.race.decisions import decide, due
from samedeal.race.events import Created, Dealt, Event
from samedeal.race.lobby_transitions import first_host
from samedeal.race.policies import kind_of, policy_of
from samedeal.race.rulesets import RULESETS
from samedeal.race.state import Race
from samedeal.race.transitions import begin, evolve
from samedeal.records.causes import cause_of
from samedeal.records.faults import Faults, Impossible, out_of_order
from samedeal.rules.dealing import deck_text
from samedeal.rules.errors import IllegalMove, NotationError, quoted

_NO_NAMES: Mapping[str, str] = {}
_WHOSE_DECK = {str: "the seed's", int: "the number's", bytes: "written as the product writes cards"}


def judge(log: Iterable[Event], names: Mapping[str, str] = _NO_NAMES) -> Race:
    """The race after a log of a known version, or after its first part.

    Raises `Impossible`, worded with `names`.
    """
    rest = iter(log)
    created = next(rest, None)
    if not isinstance(created, Created):
        raise Impossible("wrong_event", "A log starts with a created event.", 1)
    _check_created(created)
    dealt = next(rest, None)
    if not isinstance(dealt, Dealt):
        raise Impossible("wrong_event", "The second event of a log is the deal.", 2)
    race = _check_deal(created, dealt)
    for event in rest:
        if event.seq != race.seq + 1 or event.at < race.at:
            raise Faults(race, names).out_of_order(event)
        pending = due(race, event.at)
        # An outage is logged after it has ended, and by then the finish may be due.
        if pending is None or type(event) is events.Interrupted:
            _decide_again(race, event, names)
        elif pending != event:
            raise Faults(race, names).overdue(event, pending)
        race = evolve(race, event)
    return race


def _check_created(created: Created) -> None:
    if created.seq != 1 or created.at < 1:
        raise out_of_order(created, 1, 1)
    game = RULESETS[created.rules_version].games.get(created.game)
    if game is None:
        raise Impossible("wrong_event", f"There is no game {quoted(created.game)}.", 1)
    if created.game != created.settings.game:
        raise Impossible("wrong_event", "The race and its settings name different games.", 1)
    if created.rules not in (None, game.spec):
        message = f"The rules are not those of {game.name} in ruleset {created.rules_version}."
        raise Impossible("wrong_event", message, 1)
    if created.rated and created.known_deal:
        raise Impossible("wrong_event", "A race on a known deal is never rated.", 1)
    if created.embargo_until and created.start_by > created.embargo_until:
        raise Impossible("wrong_event", "No race may start after its embargo.", 1)
    if created.policy:
        _check_policy(created, created.policy)
    if created.assignment or policy_of(created).seating == "assigned":
        _check_assignment(created)
    if created.terms:
        _check_terms(created, created.terms)


def _check_assignment(created: Created) -> None:
    assignment = created.assignment
    if not (assignment and created.format_version > 1 and policy_of(created).seating == "assigned"):
        raise Impossible("wrong_event", "Only a tournament's race has assigned seats.", 1)
    seats, players = created.settings.seats, assignment.players
    if not 1 <= assignment.fewest <= seats == len(players) == len({*players}):
        raise Impossible("wrong_event", "The race's seats are not those of its players.", 1)


def _check_terms(created: Created, terms: events.Terms) -> None:
    if created.format_version == 1 or first_host(created) is None:
        raise Impossible("wrong_event", "Such a race has no host to set its lobby's terms.", 1)
    seats = terms.reserved.values()
    if len({*seats}.intersection(range(created.settings.seats))) != len(seats):
        raise Impossible("wrong_event", "A seat is reserved twice, or is not in the race.", 1)


def _check_policy(created: Created, policy: Policy) -> None:
    """Older verifiers read `kind`, `rated` and `embargo_until`, so those must say the same."""
    try:
        kind = kind_of(policy)
    except ValueError as error:
        raise Impossible("wrong_event", str(error), 1) from None
    implied = (kind, policy.rated, policy.reveal == "after_embargo")
    if implied != (created.kind, created.rated, created.embargo_until is not None):
        message = "The race's kind, rating or embargo contradicts its policy."
        raise Impossible("wrong_event", message, 1)


def _check_deal(created: Created, dealt: Dealt) -> Race:
    if dealt.seq != 2 or dealt.at < created.at:
        raise out_of_order(dealt, 2, created.at)
    try:
        race = begin(created, dealt)
        deal = deal_of(race.opening.game, dealt)
        deck = deck_of(race.opening.game, deal)
    except (NotationError, IllegalMove) as error:
        raise Impossible("wrong_deal", f"The deal is impossible. {error}", 2) from None
    if dealt.seed is not None and dealt.number is not None:
        raise Impossible("wrong_deal", "A deal has a seed or a number, not both.", 2)
    if deck_text(deck) != dealt.deck:
        raise Impossible("wrong_deal", f"The deck is not {_WHOSE_DECK[type(deal)]}.", 2)
    if commit_to(dealt.salt, created.game, dealt.deck) != created.commitment:
        raise Impossible("wrong_deal", "The salt, game and deck do not match the commitment.", 2)
    if (dealt.seed is None or dealt.opening) and not created.known_deal:
        raise Impossible("wrong_deal", "A given deck or position makes a known deal.", 2)
    return race


def _decide_again(race: Race, event: Event, names: Mapping[str, str]) -> None:
    try:
        cause = cause_of(race, event)
        decided = cause and decide(race, *cause, event.at)
    except Refusal as refusal:
        raise Faults(race, names).refused(event, refusal) from None
    if decided != event:
        raise Faults(race, names).unexpected(event, decided)
