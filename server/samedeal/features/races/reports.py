"""What a finished race's result says besides its standings."""

from samedeal.features.races.wire import Report, RunReport, ScorePart, ScoreParts
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import server_bot_name
from samedeal.race.state import Race, Seat


async def report(hub: Hub, race_id: str) -> Report:
    """A report names no card, so it is available during an embargo too."""
    finished = await hub.finished(race_id, Refusal.of("report_too_early"))
    race = finished.race
    barred = await hub.store.players.barred(list(race.seat_of))
    runs = [
        RunReport(
            seat=number,
            parts=score_parts(race, seat),
            hurried=number in finished.hurried,
            has_profile=seat.player not in barred and not server_bot_name(seat.player),
        )
        for number, seat in race.seats.items()
    ]
    return Report(len(race.dealt.opening), runs)


def score_parts(race: Race, seat: Seat) -> ScoreParts:
    table, ruleset = seat.table, race.ruleset
    left_ms = race.left_ms(seat.time_ms or 0) if table.won else 0
    return ScoreParts(
        home=ScorePart(table.earned_home, ruleset.points_for_home),
        turned_up=ScorePart(table.turned, ruleset.points_for_turning),
        undos=ScorePart(seat.undos, -ruleset.undo_penalty),
        seconds_left=ScorePart(left_ms // 1000, ruleset.points_for_second_left),
    )
