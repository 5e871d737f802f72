"""What a race's link says where it is shared, and in the browser's tab."""

from typing import NamedTuple

from samedeal.protocol.views import RaceView, SeatView, Standing
from samedeal.rules.games import GAMES
from samedeal.web.pages.wording import name_text, ordinal, plural, race_time

MOST_NAMES = 4


class Preview(NamedTuple):
    title: str
    description: str


def preview(race: RaceView) -> Preview:
    game = GAMES[race.game].name
    if race.standings:
        return _result(game, race.standings, {seat.seat: seat for seat in race.seats})
    if race.status == "cancelled":
        return Preview(f"A cancelled race at {game}", "It never started. Make another in a click.")
    racers = _racers(race.seats)
    free = race.settings.seats - len(race.seats)
    if race.status != "waiting" or not free:
        return Preview(f"{racers} at {game}", "Watch the race as it is played.")
    return Preview(
        f"Race {racers} at {game}" if len(race.seats) == 1 else f"Race at {game}",
        f"{plural(free, 'seat')} free. Everybody plays the same deal of solitaire, "
        "and the first one home wins. No sign-up.",
    )


def _result(game: str, standings: list[Standing], seats: dict[int, SeatView]) -> Preview:
    best = standings[0]
    leaders = [seats[each.seat] for each in standings if each.place == 1]
    name = _name(leaders[0])
    if len(leaders) > 1:
        title = f"A dead heat at {game}"
    elif best.status == "won":
        title = f"{name} won {game} in {race_time(best.time_ms)}"
    elif len(standings) > 1:
        title = f"{name} won {game} on points"
    else:
        title = f"{name} scored {best.score} at {game}"
    places = [
        f"{ordinal(each.place)} {_name(seats[each.seat])}, {_outcome(each)}. "
        for each in standings[:MOST_NAMES]
    ]
    return Preview(title, f"{''.join(places)}Watch the replay.")


def _outcome(standing: Standing) -> str:
    won = standing.status == "won"
    return race_time(standing.time_ms) if won else plural(standing.score, "point")


def _racers(seats: list[SeatView]) -> str:
    if len(seats) > MOST_NAMES:
        return f"{len(seats)} racers"
    return " v ".join(map(_name, seats))


def _name(seat: SeatView) -> str:
    return name_text(seat.name, seat.bot)
