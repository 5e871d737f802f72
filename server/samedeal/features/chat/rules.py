"""Who may write what. No input or output."""

from collections.abc import Container, Iterable, Mapping
from functools import partial

from msgspec import Struct

from samedeal.features.chat.lines import Line
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import CHAT_CHARACTERS
from samedeal.protocol.names import BANNED_NAME, ERASED_NAME, has_controls, is_invisible
from samedeal.protocol.policy import Policy
from samedeal.protocol.views import NamedPlayer
from samedeal.race.secrecy import embargoed
from samedeal.race.state import Race

_UNNAMED = "Somebody"


class Moderation(Struct, frozen=True):
    """What the hosts have chosen. `silenced` has each such player's name."""

    off: bool = False
    silenced: Mapping[str, str] = {}


class Terms(Struct, frozen=True):
    """What a chat's race or tournament says of it just now. `moderator` is its word for a host.

    The last of the `hosts` is the owner, for whom any other stands in.
    Between strangers, `phrases_by` has those who may write the set phrases.
    """

    hosts: tuple[str, ...]
    racing: bool
    removed: Container[str]
    entrants: Container[str] = ()
    moderator: str = "host"
    embargoed: bool = False
    phrases_by: Container[str] | None = None


def between_strangers(policy: Policy) -> bool:
    """Whether the server chose the opponents."""
    return policy.follows == "new_opponent"


def terms_of(race: Race, strangers: bool, now: int) -> Terms:
    """`race` is the chat's latest."""
    hosts = tuple(dict.fromkeys((race.host.player, race.host.owner))) if race.host else ()
    racers = {*race.seat_of, *hosts, *race.terms.regulars} if strangers else None
    racing, removed = race.status == "racing", race.lobby.removed
    return Terms(hosts, racing, removed, embargoed=embargoed(race, now), phrases_by=racers)


def rules_of(terms: Terms, moderation: Moderation, public: Iterable[Line]) -> ChatRules:
    """`public` are the lines that everybody may read."""
    names = moderation.silenced
    if names and terms.racing:
        # A name could tell a card, so only those that the racers have read are shown.
        known = {line.player: line.name for line in public}
        names = {
            player: name if name in (BANNED_NAME, ERASED_NAME) else known.get(player, _UNNAMED)
            for player, name in names.items()
        }
    silenced = tuple(NamedPlayer(*each) for each in sorted(names.items()))
    rules = partial(ChatRules, silenced=silenced, hosts=terms.hosts)
    if terms.embargoed:
        return rules("off", "embargo")
    if moderation.off:
        return rules("off", "host")
    return rules("open" if terms.phrases_by is None else "phrases")


def require_readable(text: str) -> None:
    if len(text) > CHAT_CHARACTERS:
        raise Refusal.of("chat_too_long", limit=CHAT_CHARACTERS)
    if is_invisible(text.strip()):
        raise Refusal.of("chat_empty")
    if has_controls(text):
        raise Refusal.of("chat_has_controls")


def require_allowed(rules: ChatRules, terms: Terms, player: str, text: str) -> None:
    if rules.why == "embargo":
        raise Refusal.of("chat_embargo")
    if rules.mode == "off":
        raise Refusal.of("chat_off_by_host", moderator=terms.moderator)
    if player in terms.removed:
        raise Refusal.of("chat_removed", moderator=terms.moderator)
    if any(each.player == player for each in rules.silenced):
        raise Refusal.of("chat_silenced", moderator=terms.moderator)
    if terms.phrases_by is not None:
        # A spectator's name is free text, so even a set phrase would carry some.
        if player not in terms.phrases_by:
            raise Refusal.of("chat_racers_only")
        if text not in rules.phrases:
            raise Refusal.of("chat_phrases_only")
