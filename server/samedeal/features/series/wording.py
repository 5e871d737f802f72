"""A series in a headline and a sentence, for its page and wherever its link is shared."""

from samedeal.protocol.series import SeriesReport, SeriesStanding
from samedeal.rules.games import GAMES
from samedeal.web.wording import name_text, plural

_MOST_NAMES = 4


def headline(series: SeriesReport) -> str:
    standings = series.standings
    if len(standings) < 2 or not standings[0].wins:
        few = 0 < len(standings) <= _MOST_NAMES
        return f"A series: {' v '.join(map(_name, standings))}" if few else "A series of races"
    best, second = standings[:2]
    score = f"{best.wins}\N{EN DASH}{second.wins}"
    if series.winner:
        return f"{_name(best)} won the series {score}"
    return (
        f"The series is level at {score}" if second.place == 1 else f"{_name(best)} leads {score}"
    )


def description(series: SeriesReport) -> str:
    played = [race for race in series.races if race.status == "finished" and race.game]
    games = dict.fromkeys(GAMES[race.game].name for race in played if race.game)
    leaders = series.standings[:_MOST_NAMES]
    sentences = (
        series.first_to and f"First to {series.first_to}.",
        played and f"{plural(len(played), 'race')} of {', '.join(games)}.",
        played and f"{', '.join(f'{_name(each)} {each.wins}' for each in leaders)}.",
        "Every result and replay, and the way to the current race.",
    )
    return " ".join(each for each in sentences if each)


def _name(standing: SeriesStanding) -> str:
    return name_text(standing.name, standing.bot)
