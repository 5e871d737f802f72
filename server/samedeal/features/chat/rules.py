"""Who may write what. No input or output."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from samedeal.features.chat.lines import Line
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import CHAT_CHARACTERS
from samedeal.protocol.names import ERASED_NAME, has_controls, is_invisible
from samedeal.protocol.policy import Policy
from samedeal.protocol.views import NamedPlayer
from samedeal.race.secrecy import embargoed
from samedeal.race.state import Race

_UNNAMED = "Somebody"


class Moderation(Struct, frozen=True):
    """What the hosts have chosen. `silenced` has each such player's name."""

    off: bool = False
    silenced: Mapping[str, str] = {}


def between_strangers(policy: Policy) -> bool:
    """Whether the server chose the opponents."""
    return policy.follows == "new_opponent"


def rules_of(
    race: Race, strangers: bool, moderation: Moderation, public: Iterable[Line], now: int
) -> ChatRules:
    """`race` is the chat's latest, and `public` are the lines that everybody may read."""
    names = moderation.silenced
    if names and race.status == "racing":
        # A name could tell a card, so only those that the racers have read are shown.
        known = {line.player: line.name for line in public}
        names = {
            player: name if name == ERASED_NAME else known.get(player, _UNNAMED)
            for player, name in names.items()
        }
    silenced = tuple(NamedPlayer(*each) for each in sorted(names.items()))
    hosts = tuple(dict.fromkeys((race.host.player, race.host.owner))) if race.host else ()
    if embargoed(race, now):
        return ChatRules("off", "embargo", silenced=silenced, hosts=hosts)
    if moderation.off:
        return ChatRules("off", "host", silenced=silenced, hosts=hosts)
    return ChatRules("phrases" if strangers else "open", silenced=silenced, hosts=hosts)


def require_readable(text: str) -> None:
    if len(text) > CHAT_CHARACTERS:
        raise Refusal.of("chat_too_long", limit=CHAT_CHARACTERS)
    if is_invisible(text.strip()):
        raise Refusal.of("chat_empty")
    if has_controls(text):
        raise Refusal.of("chat_has_controls")


def require_allowed(rules: ChatRules, race: Race, player: str, text: str) -> None:
    if rules.why == "embargo":
        raise Refusal.of("chat_embargo")
    if rules.mode == "off":
        raise Refusal.of("chat_off_by_host")
    if player in race.lobby.removed:
        raise Refusal.of("chat_removed")
    if any(each.player == player for each in rules.silenced):
        raise Refusal.of("chat_silenced")
    if rules.mode == "phrases":
        # A spectator's name is free text, so even a set phrase would carry some.
        if not (player in race.seat_of or race.is_regular(player)):
            raise Refusal.of("chat_racers_only")
        if text not in rules.phrases:
            raise Refusal.of("chat_phrases_only")
