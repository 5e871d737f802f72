"""What must hold afterwards. Each check yields a sentence for every breach."""

from collections import Counter
from functools import partial

from samedeal.race.events import Finished, Moved, SeatCommand, Undone
from samedeal.race.series import next_tally
from samedeal.race.transitions import begin, evolve, fold
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from tests.faults.chatter import SPOILER


def breaches(race, logs):
    """Each is the name of a check, and what it found. `logs` has every race's, by id."""
    log = logs[race.id]
    found = [("verifies", text) for text in _verifies(log)]
    checks = {"exactly once": _exactly_once, "ended once": _ended_once, "chat": _chat}
    if not found:
        checks["boards"] = _boards_equal_replay
    if not found and logs.get(race.previous):
        checks["series"] = partial(_follows_on, fold(logs[race.previous]))
    found += [(name, text) for name, check in checks.items() for text in check(race, log)]
    return [(name, f"race {race.id}: {text}") for name, text in found]


def _verifies(log):
    try:
        judge(log)
    except Impossible as fault:
        yield str(fault)


def _exactly_once(race, log):
    commands = [(e.seq, e.seat, e.n, _text(e)) for e in log if isinstance(e, SeatCommand)]
    stored = Counter(command[1:] for command in commands)
    for racer in race.racers:
        for n, text in enumerate(racer.commands, 1):
            times = stored.pop((racer.seat, n, text), 0)
            if times > 1 or (times == 0 and n <= racer.acknowledged):
                yield f"seat {racer.seat}'s command {n} is in the log {times} times"
    for seat, n, text in stored:
        yield f"seat {seat} never sent {text} as command {n}"
    for seq, seat, n, _ in {each for tab in race.tabs for each in tab.reports} - set(commands):
        yield f"seat {seat}'s command {n} was reported as event {seq}, which it is not"


def _boards_equal_replay(race, log):
    replay, positions = begin(*log[:2]), {}
    for event in log[2:]:
        replay = evolve(replay, event)
        positions |= {(number, seat.commands): seat for number, seat in replay.seats.items()}
    for tab in race.tabs:
        yield from (f"a viewer {oddity}" for oddity in tab.oddities)
        for number, (n, table, score) in [*tab.beliefs, *tab.boards.items()]:
            true = positions.get((number, n))
            if not true or (true.table.board(), true.score) != (table.board(), score):
                yield f"a viewer had a wrong board for seat {number} after {n} commands"
        for number, (n, _, _) in tab.boards.items():
            if n != replay.seats[number].commands:
                yield f"a viewer's last board for seat {number} is from command {n}, not the last"


def _ended_once(race, log):
    ends = [event for event in log if isinstance(event, Finished)]
    if not ends or ends != log[-1:]:
        yield f"the log ends at event {len(log)}, and finishes at {[each.seq for each in ends]}"
        return
    result = [(each.place, each.seat, each.score) for each in ends[0].standings]
    for tab in race.tabs:
        if [(s["place"], s["seat"], s["score"]) for s in tab.standings or ()] != result:
            yield "a viewer was told another result, or none"


def _chat(race, _):
    for tab in race.tabs:
        for text in tab.read_while_racing:
            if text.startswith(SPOILER + race.id):
                yield f"a racer read {text!r} while racing"
    kept = Counter(line.text for line in race.chat)
    for text in race.chatter.acknowledged:
        if kept[text] != 1:
            yield f"the line {text!r} is in the chat {kept[text]} times"


def _follows_on(previous, race, log):
    rematch = fold(log)
    if rematch.created.tally != next_tally(previous) or rematch.series.previous != race.previous:
        yield "its tally does not follow from the race before"
    if (rematch.host.owner, rematch.seat_of) != (previous.host.owner, previous.seat_of):
        yield "it has another host or other seats than the race before"


def _text(command):
    if isinstance(command, Moved):
        return command.move
    return "undo" if isinstance(command, Undone) else "stop"
