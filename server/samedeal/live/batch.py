"""What a batch of requests would do to a race. Nothing happens until the log has the events."""

from msgspec import Struct

from samedeal.live.viewer import Look, RejectedMessage, Request, Viewer
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import COMMANDS_A_SEAT, LOBBY_EVENTS
from samedeal.protocol.to_server import Numbered, Sync
from samedeal.race.deciding import decide, due
from samedeal.race.events import Event, Finished, Joined, Moved, Readied, Undone
from samedeal.race.evolving import evolve
from samedeal.race.state import Race

# A name may change at any time, so it is read again before each of these is reported.
SHOW_NAMES = frozenset((Joined, Readied, Finished))


class Change(Struct):
    before: Race
    event: Event
    after: Race


class Answer(Struct):
    request: Request
    race: Race
    refusal: Refusal | None


class PendingBatch:
    """`steps` are in the order in which viewers must learn of them."""

    __slots__ = ("_conflicted", "_now", "events", "race", "shows_names", "steps")

    def __init__(self, race: Race, now: int) -> None:
        self.race = race
        self.events: list[Event] = []
        self.steps: list[Change | Answer] = []
        self.shows_names = False
        self._now = max(now, race.at)
        self._conflicted: dict[Viewer, bool] = {}

    def apply(self, event: Event) -> None:
        before, self.race = self.race, evolve(self.race, event)
        self.events.append(event)
        self.shows_names |= type(event) in SHOW_NAMES
        self.steps.append(Change(before, event, self.race))

    def apply_due(self) -> None:
        while event := due(self.race, self._now):
            self.apply(event)

    def consider(self, request: Request) -> None:
        try:
            event = self._decide(request)
        except Refusal as refusal:
            if refusal.code == "conflict" and request.viewer:
                self._conflicted[request.viewer] = True
            self.steps.append(Answer(request, self.race, refusal.with_traceback(None)))
            return
        if event:
            self.apply(event)
            self.apply_due()
        self.steps.append(Answer(request, self.race, None))

    def _decide(self, request: Request) -> Event | None:
        question, viewer = request.question, request.viewer
        if isinstance(question, Numbered):
            if viewer and self._conflicted.get(viewer, viewer.conflicted):
                raise Refusal("conflict", "This connection is out of step. Send sync to go on.")
        elif isinstance(question, RejectedMessage):
            raise question.refusal
        elif isinstance(question, Sync | Look):
            self.shows_names = True
            if viewer:
                self._conflicted[viewer] = False
            return None
        event = decide(self.race, request.player, question, self._now)
        _check_limits(event)
        return event


def _check_limits(event: Event | None) -> None:
    """These are the host's limits and not the race's rules, so `decide` knows nothing of them."""
    if isinstance(event, (Moved, Undone)) and event.n > COMMANDS_A_SEAT:
        raise Refusal("rate_limited", f"A run has at most {COMMANDS_A_SEAT} moves. Finish or stop.")
    if type(event) is Joined and event.seq > LOBBY_EVENTS:
        raise Refusal("rate_limited", "Too many players have come and gone. Create a new race.")
