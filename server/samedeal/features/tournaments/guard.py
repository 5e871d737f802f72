"""Who may read a line of a tournament's chat. No input or output."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from samedeal.features.chat.lines import EVERYBODY, Line, Readers
from samedeal.race.state import Race
from samedeal.tournament.state import Group, Tournament

# A race's number and its players, since a failover can reuse a number.
RaceKey: TypeAlias = tuple[int, tuple[str, ...]]

# A line's time is by Redis's clock, and a race's start by a node's copy of that.
_CLOCKS_AGREE_MS = 1000
_PLAYING, _STOPPED = "playing", "stopped"


class Progress(Struct, frozen=True):
    """What is known of a race. It only grows, so knowing less only holds a line for longer.

    Lines up to `undealt_at` came before its deal. Those who have `stopped` have seen its cards.
    They are `done`, and so are those who were left out.
    """

    undealt_at: int = 0
    dealt: bool = False
    over: bool = False
    stopped: frozenset[str] = frozenset()
    done: frozenset[str] = frozenset()

    def after(self, race: Race | None, newest_at: int = 0) -> "Progress":
        """`race` was read after a line of the time `newest_at`, and is None until it exists."""
        if race is None or not (race.dealt_out or race.over):
            undealt_at = max(self.undealt_at, newest_at)
            return self if self.dealt else Progress(undealt_at)
        assert race.created.assignment
        racing = {seat.player for seat in race.seats.values() if seat.status == "racing"}
        done = frozenset(race.created.assignment.players).difference(() if race.over else racing)
        return Progress(
            max(self.undealt_at, race.starts_at - _CLOCKS_AGREE_MS),
            dealt=True,
            over=self.over or race.over,
            stopped=self.stopped.union(race.seat_of.keys() - racing if race.dealt_out else ()),
            done=self.done | done,
        )


UNKNOWN = Progress()


def key_of(group: Group) -> RaceKey:
    """For a group's latest race."""
    return group.fixtures[-1].number, group.players


class _Unplayed(NamedTuple):
    """A deal that the `waiting` have yet to play or finish. No line before `since` can tell it."""

    since: int
    undealt_at: int
    waiting: frozenset[str]


class TournamentGuard:
    """Keeps what is written during a round from those who have yet to finish their run in it.

    A line's `held_by` has the tournament's `seq` when it was written, and what its author was
    doing in their own race. So nobody's race but the author's is read for it.
    """

    def __init__(self, state: Tournament, progress: Mapping[RaceKey, Progress]) -> None:
        running = state.running_round
        self.state = state
        self._progress = progress
        self._group_of = {p: g for g, _ in state.open_fixtures() for p in g.players}
        self._readers: dict[tuple[str, int, str], Readers] = {}
        self._sealed = bool(running and running.plan.settings.watch == "sealed")
        self._one_deal = bool(
            running
            and running.plan.known_deal
            and (len(running.groups) > 1 or state.rules.best_of > 1)
        )
        self._groups = running.groups if running else ()
        self._drawn = frozenset(player for group in self._groups for player in group.players)
        self._since = min(running.group_of, default=state.seq) if running else state.seq + 1
        self._unplayed = [each for each in map(self._unplayed_by, self._groups) if each.waiting]

    def group_of(self, player: str | None) -> Group | None:
        """The heat or match whose race the player is drawn in now."""
        return self._group_of.get(player) if player else None

    def progress_of(self, group: Group) -> Progress:
        return self._progress.get(key_of(group), UNKNOWN) if group.racing else UNKNOWN

    def holds(self, author: str) -> str:
        """The `held_by` of a line whose text came before the state and the author's race did."""
        if not self._groups:
            return ""
        seq, group = self.state.seq, self.group_of(author)
        if group is None:
            return f"{seq}"
        progress = self.progress_of(group)
        if author in progress.stopped:
            return f"{seq} {_STOPPED}"
        return f"{seq}" if author in progress.done else f"{seq} {_PLAYING}"

    def readers(self, line: Line) -> Readers:
        if not line.held_by or self.state.over:
            return EVERYBODY
        key = line.held_by, line.at, line.player
        if key not in self._readers:
            self._readers[key] = self._find_readers(line)
        return self._readers[key]

    def kept_with(self, line: Line) -> Hashable:
        readers = self.readers(line)
        if readers is EVERYBODY:
            return EVERYBODY
        return line.held_by.endswith(_PLAYING) if readers.only is None else None

    def _find_readers(self, line: Line) -> Readers:
        written, _, doing = line.held_by.partition(" ")
        seq, alone = int(written), Readers(only=frozenset([line.player]))
        if seq > self.state.seq:
            return alone
        if seq < self._since:
            return EVERYBODY
        own = self.group_of(line.player)
        if own and own.fixtures[-1].number > seq:
            own = None
        # A racer can also watch without a token, and a sealed race must not help them then.
        if self._sealed and (
            (self._one_deal and line.player in self._drawn)
            or (own and doing == _STOPPED and not self.progress_of(own).over)
        ):
            return alone
        at = line.at
        but = set[str]().union(
            *[
                waiting
                for since, undealt, waiting in self._unplayed
                if since <= seq and undealt < at
            ]
        )
        but.discard(line.player)
        if own and doing == _PLAYING and not self._one_deal:
            but.difference_update(own.players)
        return Readers(but=frozenset(but)) if but else EVERYBODY

    def _unplayed_by(self, group: Group) -> _Unplayed:
        progress, players = self.progress_of(group), frozenset(group.players)
        if self._one_deal:
            # Another race may have shown this deal at any time, and a match may play it again.
            stopped = progress.stopped if self.state.rules.best_of == 1 else frozenset()
            return _Unplayed(self._since, 0, frozenset() if group.done else players - stopped)
        if not group.racing:
            return _Unplayed(0, 0, frozenset())
        return _Unplayed(group.fixtures[-1].number, progress.undealt_at, players - progress.done)
