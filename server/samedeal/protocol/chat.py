"""What may be written in a chat, and by whom."""

from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.protocol.limits import CHAT_CHARACTERS
from samedeal.protocol.views import NamedPlayer

ChatMode: TypeAlias = Literal["open", "phrases", "off"]
WhyOff: TypeAlias = Literal["site", "host", "embargo"]

PHRASES = ("Hello", "Good luck", "Well played", "Good game", "Thanks", "One more?", "Goodbye")


class ChatRules(Struct, frozen=True):
    """`why` says who or what has turned chat `off`.

    In the mode `phrases`, only racers write, and only one of the `phrases`. A line has at most
    `characters` code points. Those who are `silenced` cannot write. The `hosts` may moderate.
    """

    mode: ChatMode
    why: WhyOff | None = None
    phrases: tuple[str, ...] = PHRASES
    characters: int = CHAT_CHARACTERS
    silenced: tuple[NamedPlayer, ...] = ()
    hosts: tuple[str, ...] = ()


class ChatSwitch(Struct, forbid_unknown_fields=True):
    """Whether anybody may write in the chat."""

    on: bool
