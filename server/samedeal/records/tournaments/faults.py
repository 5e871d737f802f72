"""The messages that say what is wrong with an event of a tournament's log."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import TournamentFault
from samedeal.records.faults import difference, out_of_order, safe_name, shown
from samedeal.records.reader import SAFE_INTEGER, brief
from samedeal.rules.errors import quoted
from samedeal.tournament import events
from samedeal.tournament.events import Event, Finished, RoundStarted
from samedeal.tournament.state import Fixture, Group, Tournament

_NAMES_LISTED = 4

_WHAT_HAPPENED: dict[type, str] = {
    events.Created: "the tournament's creation",
    events.Entered: "the entry",
    events.Withdrew: "the withdrawal",
    events.Removed: "the removal",
    events.Paused: "the pause or its end",
    events.RoundPlanned: "the change",
    events.RoundStarted: "the start",
    events.RaceAdded: "the addition of a race",
    events.RaceOpened: "the opening of a race",
    events.RaceEnded: "the result of a race",
    events.MatchDecided: "the decision of a match",
    events.RoundEnded: "the end",
    events.RoundVoided: "the voiding",
    events.Finished: "the end of the tournament",
    events.Cancelled: "the cancellation",
}


class Unsound(Exception):
    """The first thing in a tournament that cannot have happened."""

    def __init__(
        self,
        code: str,
        message: str,
        seq: int | None = None,
        round_number: int | None = None,
        race: str | None = None,
    ) -> None:
        super().__init__(code, message, seq, round_number, race)
        self.fault = TournamentFault(code, message, seq, round_number, race)


def fixture_of(state: Tournament, number: int) -> tuple[Group, Fixture] | None:
    """For a race of the running round."""
    running = state.running_round
    if running is None or number not in running.group_of:
        return None
    group = running.groups[running.group_of[number]]
    return group, next(each for each in group.fixtures if each.number == number)


def race_name(race_id: str) -> str:
    """A forged id is escaped."""
    return f"race {brief(race_id) if race_id.isascii() and race_id.isalnum() else quoted(race_id)}"


class Faults:
    """The faults of an event that follows `state`. `names` has the names by player id."""

    def __init__(self, state: Tournament, names: Mapping[str, str]) -> None:
        self._state = state
        self._names = names

    def out_of_order(self, event: Event) -> Unsound:
        fault = out_of_order(event, self._state.seq + 1, self._state.at).fault
        return self._fault(fault.code, f"{self._action(event)} is out of order. {fault.message}")

    def refused(self, event: Event, refusal: Refusal) -> Unsound:
        message = f"{self._action(event)} was not allowed: “{brief(refusal.message)}”"
        return self._fault(refusal.code, message)

    def unexpected(self, event: Event, right: Event | None) -> Unsound:
        match event, right:
            case RoundStarted(), RoundStarted() if event.groups != right.groups:
                message = self._wrong_pairing(event, right)
                return Unsound("wrong_pairing", message, event.seq, right.round)
            case Finished(), Finished() if event.standings != right.standings:
                return self._fault("wrong_standings", self._wrong_table(event, right))
            case events.MatchDecided(), events.MatchDecided() if event.winner != right.winner:
                one, other = self.name(event.winner), self.name(right.winner)
                problem = f"makes {one} the winner, but by the rules {other} wins"
            case _, None:
                problem = "cannot happen here"
            case _ if right and type(right) is type(event):
                problem = f"has {difference(event, right)}"
            case _:
                problem = f"cannot happen here: {_WHAT_HAPPENED[type(right)]} was due"
        return self._fault("wrong_event", f"{self._action(event)} {problem}.")

    def name(self, player: str) -> str:
        return safe_name(self._names.get(player, "")) or f"player {quoted(player)}"

    def listed(self, players: Iterable[str]) -> str:
        """Such as "Ann, Bob and Cy"."""
        everybody = list(players)
        words = [self.name(player) for player in everybody[:_NAMES_LISTED]]
        if more := len(everybody) - len(words):
            words.append(f"{more} more")
        return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "nobody"

    def _fault(self, code: str, message: str) -> Unsound:
        running = self._state.running_round
        sentence = message[0].upper() + message[1:]
        return Unsound(code, sentence, self._state.seq + 1, running.number if running else None)

    def _wrong_pairing(self, stated: RoundStarted, right: RoundStarted) -> str:
        pairs = enumerate(zip_longest(stated.groups, right.groups, fillvalue=None), 1)
        number, (one, other) = next(each for each in pairs if each[1][0] != each[1][1])
        one, other = one or (), other or ()
        if len(one) > _NAMES_LISTED:
            differing = [pair for pair in zip_longest(one, other) if pair[0] != pair[1]]
            one, other = (tuple(filter(None, side)) for side in zip(*differing, strict=True))
        group = "match" if self._state.knockout else "heat"
        return (
            f"Round {right.round} is wrongly paired: {group} {number} has {self.listed(one)}, "
            f"but the rules put {self.listed(other)} there."
        )

    def _wrong_table(self, stated: Finished, right: Finished) -> str:
        pairs = zip_longest(stated.standings, right.standings)
        one, other = next(pair for pair in pairs if pair[0] != pair[1])
        if one is None:
            return f"The table leaves out {self.name(other.player)}."
        name = self.name(one.player)
        if other is None:
            return f"The table has a row too many, for {name}."
        if one.player != other.player:
            due = self.name(other.player)
            return f"The table puts {name} in place {other.place}, but the rules put {due} there."
        if one.half_points != other.half_points:
            claimed, earned = _points(one.half_points), _points(other.half_points)
            return f"The table gives {name} {claimed}, but the races give {earned}."
        return f"The table gives {name} {difference(one, other)}."

    def _action(self, event: Event) -> str:
        """Such as "the withdrawal of Ann in round 2"."""
        words, running = _WHAT_HAPPENED[type(event)], self._state.running_round
        if (player := getattr(event, "player", None)) is not None:
            words += f" of {self.name(player)}"
        if (number := getattr(event, "round", None)) is not None:
            return f"{words} of round {shown(number)}"
        return f"{words} in round {running.number}" if running else words


def _points(halves: int) -> str:
    if abs(halves) > SAFE_INTEGER:
        return f"{shown(halves)} half points"
    return "1 point" if halves == 2 else f"{halves / 2:.1f}".removesuffix(".0") + " points"
