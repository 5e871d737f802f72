"""What a chat's viewers on this node have been sent, and what each of them is sent next."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable

from msgspec.structs import replace

from samedeal.features.chat.lines import EVERYBODY, SNAPSHOT_LINES, Guard, Line, Readers
from samedeal.live.chat import AnySnapshot, Listeners
from samedeal.live.connection import EncodedMessage
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.to_client import Chat, ChatDeleted, ChatRulesChanged, ServerMessage


class ChatAudience:
    """`audiences` are those of its venue. `rules` is None until the chat has been read."""

    def __init__(self) -> None:
        self.audiences: set[Listeners] = set()
        self.rules: ChatRules | None = None
        self.entrants: Container[str] = ()
        self._shown: dict[Line, Readers] = {}

    @property
    def holding(self) -> bool:
        return any(readers is not EVERYBODY for readers in self._shown.values())

    @property
    def viewers(self) -> set[str | None]:
        return {viewer for audience in self.audiences for viewer in audience.players}

    def show_rules(self, rules: ChatRules) -> None:
        if rules != self.rules:
            self.rules = rules
            self._send([ChatRulesChanged(rules)], EVERYBODY)

    def show_lines(self, lines: Iterable[Line], guard: Guard) -> None:
        """Send each viewer what is new to them, and take back what has gone."""
        before, self._shown = self._shown, {line: guard.readers(line) for line in lines}
        gone, new = defaultdict(list), defaultdict[Readers, list[ServerMessage]](list)
        # A line whose author was renamed is sent again, and so replaced.
        kept = {line.id for line in self._shown}
        for line, readers in before.items():
            if line.id not in kept:
                gone[readers].append(line.id)
        for line, readers in self._shown.items():
            if readers != (earlier := before.get(line)):
                new[_added(earlier, readers)].append(self._message(line, readers))
        for readers, ids in gone.items():
            self._send([ChatDeleted(ids)], readers)
        for readers, messages in new.items():
            self._send(messages, readers)

    def complete(self, snapshot: AnySnapshot, viewers: Collection[str | None]) -> AnySnapshot:
        """With the rules, and the latest lines that all of the viewers may read."""
        lines = []
        for line, readers in reversed(self._shown.items()):
            if readers is EVERYBODY or all(viewer in readers for viewer in viewers):
                lines.append(self._message(line, readers))
                if len(lines) == SNAPSHOT_LINES:
                    break
        return replace(snapshot, chat=lines[::-1], chat_rules=self.rules)

    def _message(self, line: Line, readers: Readers) -> Chat:
        held, entrant = readers.only is not None, line.player in self.entrants
        return Chat(line.id, line.player, line.name, line.text, line.at, held, entrant)

    def _send(self, messages: list[ServerMessage], readers: Readers) -> None:
        encoded = EncodedMessage(messages)
        for audience in self.audiences:
            if readers.only is None:
                audience.send_to_all(encoded, but=readers.but)
            else:
                audience.send_to(encoded, readers.only)


def _added(earlier: Readers | None, readers: Readers) -> Readers:
    """An author who alone could read a line gets it again, as no longer held."""
    if earlier is None or earlier.only is not None or readers.only is not None:
        return readers
    return Readers(only=earlier.but - readers.but)
