"""What a race's link says where it is shared, and in the browser's tab."""

from collections.abc import Collection
from typing import NamedTuple

from samedeal.live.finished import FinishedRace
from samedeal.protocol.views import RaceView, SeatView, Standing
from samedeal.rules.games import GAMES
from samedeal.web.wording import name_text, ordinal, plural, race_time

MOST_NAMES = 4


class Preview(NamedTuple):
    title: str
    description: str


def preview(race: RaceView, finished: FinishedRace | None, solo_outcome: str = "") -> Preview:
    """`solo_outcome` is another feature's wording of what a lone racer did."""
    game = GAMES[race.game].name
    if finished and race.standings:
        if len(race.standings) > 1:
            return _result(game, race, race.standings, finished.hurried)
        opening = len(finished.race.dealt.opening)
        return _result_alone(game, race, race.standings[0], opening, solo_outcome)
    if race.status == "cancelled":
        return _cancelled(game, race)
    racers = _racers(race.seats)
    free = _seats_for_strangers(race)
    if not free:
        return Preview(f"{racers or 'A race'} at {game}", "Watch the race as it is played.")
    return Preview(
        f"Race {racers} at {game}" if len(race.seats) == 1 else f"Race at {game}",
        f"{plural(free, 'seat')} free. Everybody plays the same deal of solitaire, "
        "and the first one home wins. No sign-up.",
    )


def _cancelled(game: str, race: RaceView) -> Preview:
    if race.rematch:
        return Preview("A rematch with new settings", "Its host has changed it. Follow it here.")
    why = "Its host called it off." if race.cancelled_by_host else "It never started."
    why = "A moderator cancelled it." if race.cancelled_by_moderator else why
    return Preview(f"A cancelled race at {game}", f"{why} Make another in a click.")


def _seats_for_strangers(race: RaceView) -> int:
    assert race.lobby
    if race.status != "waiting" or race.lobby.locked:
        return 0
    held = sum(each.status == "held" for each in race.lobby.reservations)
    return race.settings.seats - len(race.seats) - held


def _result(
    game: str, race: RaceView, standings: list[Standing], hurried: Collection[int]
) -> Preview:
    seats = {seat.seat: seat for seat in race.seats}
    best = standings[0]
    name = _name(seats[best.seat])
    if standings[1].place == 1:
        title = f"A dead heat at {game}"
    elif best.status != "won":
        title = f"{name} won {game} on points"
    elif best.seat in hurried:
        title = f"{name} won {game}"
    else:
        title = f"{name} won {game} in {race_time(best.time_ms)}"
    places = [
        f"{ordinal(each.place)} {_name(seats[each.seat])}, {_outcome(each, each.seat in hurried)}. "
        for each in standings[:MOST_NAMES]
    ]
    return Preview(title, f"{''.join(places)}Watch the replay.")


def _result_alone(game: str, race: RaceView, run: Standing, opening: int, outcome: str) -> Preview:
    name = _name(race.seats[0])
    leaderboard = race.policy.leaderboard if race.policy else "none"
    if outcome:
        title = f"{name} {outcome} at {game}"
    elif opening:
        title = f"{name} practised {game} from a position"
    elif run.status == "won":
        occasion = ", in practice" if leaderboard == "none" else ""
        title = f"{name} won {game} in {race_time(run.time_ms)}{occasion}"
    else:
        title = f"{name} scored {run.score} at {game}"
    ending = "Every card home in " if run.status == "won" else ""
    start = f", from a practice position {plural(opening, 'move')} into the deal" if opening else ""
    return Preview(title, f"{ending}{_outcome(run)}{start}. Watch the replay.")


def _outcome(standing: Standing, hurried: bool = False) -> str:
    if standing.status != "won":
        return plural(standing.score, "point")
    return race_time(standing.time_ms) + (" fast-forwarded" if hurried else "")


def _racers(seats: list[SeatView]) -> str:
    if len(seats) > MOST_NAMES:
        return f"{len(seats)} racers"
    return " v ".join(map(_name, seats))


def _name(seat: SeatView) -> str:
    return name_text(seat.name, seat.bot)
