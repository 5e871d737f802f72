"""What a player may be called."""

import re
import secrets
import unicodedata

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NAME_CHARACTERS

ERASED_NAME, BANNED_NAME = "Former player", "Banned player"

# Direction overrides would reorder the text round a name. Other invisible characters are part of
# real names and emoji, so they stay, and pages tell look-alikes apart.
_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_UNSEEN = {"Cf", "Zs", "Mn", "Me"}
# Cyrillic and Greek letters, and others, that pass for those of the two names above.
_LOOKALIKES = str.maketrans("аеморуαεμορυ01i", "aemopyaemopyoll")  # noqa: RUF001

_SERVER_BOT_ID = re.compile("bot(?:-[a-z0-9]{1,12}){1,3}")

_MANNERS = (
    "Bold Brisk Calm Clever Deft Eager Gentle Keen Lucky Merry Nimble Patient Quiet Sly Swift"
)
_ANIMALS = "Badger Crane Finch Fox Hare Heron Ibis Lark Lynx Marten Otter Owl Puffin Stoat Wren"


def checked_name(text: str) -> str:
    """A player's name, without white space at its ends. Raises `Refusal`."""
    name = readable_name(text, NAME_CHARACTERS)
    for reserved in (ERASED_NAME, BANNED_NAME):
        if _skeleton(name) == _skeleton(reserved):
            raise Refusal.of("name_reserved", name=reserved)
    return name


def readable_name(text: str, limit: int) -> str:
    """The same for any name, of up to `limit` characters."""
    name = text.strip()
    if len(name) > limit:
        raise Refusal.of("name_too_long", limit=limit)
    if has_controls(name):
        raise Refusal.of("name_has_controls")
    if is_invisible(name):
        raise Refusal.of("name_invisible")
    return name


def has_controls(text: str) -> bool:
    """Whether it holds a line break, a control character or a direction override."""
    categories = set(map(unicodedata.category, text))
    return bool(categories & {"Cc", "Cs", "Zl", "Zp"} or _OVERRIDES.intersection(text))


def is_invisible(text: str) -> bool:
    return _UNSEEN.issuperset(map(unicodedata.category, text))


def plain_name(name: str) -> str:
    """What is left at a glance: no case, accents, spaces or invisible characters."""
    if name.isascii():  # A search does this for every player.
        return name.lower().replace(" ", "")
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each) not in _UNSEEN)


def _skeleton(name: str) -> str:
    return "".join(filter(str.isalnum, plain_name(name))).translate(_LOOKALIKES)


def server_bot_id(name: str) -> str:
    """A bot that the server runs is no stored player. Its id holds its name: `bot-casual-cog`."""
    return f"bot {name}".lower().replace(" ", "-")


def server_bot_name(player_id: str) -> str | None:
    """None for any other id. Bots in older logs are stored players, with ordinary ids."""
    if not _SERVER_BOT_ID.fullmatch(player_id):
        return None
    return player_id.removeprefix("bot-").replace("-", " ").title()


def made_up_name() -> str:
    return f"{secrets.choice(_MANNERS.split())} {secrets.choice(_ANIMALS.split())}"
