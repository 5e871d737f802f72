"""What the states of a race and of a tournament have in common."""

from abc import ABC, abstractmethod

from samedeal.protocol import to_client as wire
from samedeal.protocol.chat import ChatRules

_LINES_KEPT = 1000


class ViewerState(ABC):
    def __init__(self, chat: list[wire.Chat], chat_rules: ChatRules | None) -> None:
        self.chat = chat
        self.chat_rules = chat_rules

    @property
    @abstractmethod
    def over(self) -> bool: ...

    def _chat_changed(self, message: wire.Chat | wire.ChatDeleted | wire.ChatRulesChanged) -> None:
        match message:
            case wire.Chat():
                lines = [*(line for line in self.chat if line.id != message.id), message]
                self.chat = sorted(lines, key=lambda line: (line.at, line.id))[-_LINES_KEPT:]
            case wire.ChatDeleted():
                self.chat = [line for line in self.chat if line.id not in message.ids]
            case wire.ChatRulesChanged():
                self.chat_rules = message.rules
