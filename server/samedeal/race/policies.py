"""The policies of races. Five are those of the kinds that logs had before they carried a policy.

Those logs are read with these values, so the values never change. Older releases know a race only
by its `kind`, which is therefore still stored and sent.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import Kind
from samedeal.race.events import Created

FRIENDLY = Policy(
    title="Friendly race", seating="open", start="early", bots=True, hints=True, follows="rematch"
)
RATED = replace(FRIENDLY, title="Rated race", rated=True, bots=False)
MATCH = Policy(title="Quick match", rated=True, leaderboard="times", follows="new_opponent")
DAILY = Policy(title="Daily deal", reveal="after_embargo", leaderboard="daily", follows="daily")
PRACTICE = Policy(title="Practice", hints=True, follows="new_deal")
GHOST = Policy(title="Ghost race", leaderboard="ghost", follows="ghost")
# Older releases cannot run this one, so only format 2 has it. Their clients are told `friendly`.
TOURNAMENT = Policy(
    title="Tournament race", seating="assigned", start="on_time", bots=True, follows="tournament"
)

POLICY_OF_KIND: Mapping[Kind, Policy] = {
    "friendly": FRIENDLY,
    "match": MATCH,
    "daily": DAILY,
    "practice": PRACTICE,
    "ghost": GHOST,
}


def policy_of(created: Created) -> Policy:
    return created.policy or POLICY_OF_KIND[created.kind]


def require_rateable(settings: Settings, known_deal: bool = False) -> None:
    """A rating means nothing if a racer may have seen the cards."""
    if known_deal:
        raise Refusal.of("rated_needs_secret_deal")
    if settings.watch != "sealed":
        raise Refusal.of("rated_needs_sealed")
    if settings.seats < 2:
        raise Refusal.of("rated_needs_rivals")


def kind_of(policy: Policy) -> Kind:
    """The kind under which an older release allows the same commands as the policy does.

    Raises `ValueError` if there is none: such a policy needs a new format version.
    """
    if _commands(policy) == _commands(TOURNAMENT):
        return "friendly"
    alike = [kind for kind, old in POLICY_OF_KIND.items() if _commands(old) == _commands(policy)]
    if not alike:
        raise ValueError("No kind of race has these rules for seats, the start and hints.")
    ranked_alike = (
        kind for kind in alike if POLICY_OF_KIND[kind].leaderboard == policy.leaderboard
    )
    return next(ranked_alike, alike[0])


def is_practice(policy: Policy, racers: int) -> bool:
    """Whether a race was played alone and for no leaderboard or tournament."""
    return racers == 1 and policy.leaderboard == "none" and policy.seating != "assigned"


def _commands(policy: Policy) -> tuple[object, ...]:
    """The fields that decide which commands a race allows, in every release."""
    return policy.seating, policy.start, policy.hints
