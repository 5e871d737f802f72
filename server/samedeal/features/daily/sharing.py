"""A daily run as a few lines to paste into a chat. They reveal nothing about the deal."""

from samedeal.features.daily.days import date_of
from samedeal.features.daily.wire import DailyRun
from samedeal.rules.games import GAMES

_SQUARES = 13


def share_line(game: str, day: int, run: DailyRun, streak: int, origin: str) -> str:
    filled = run.home * _SQUARES // GAMES[game].cards
    minutes, seconds = divmod(run.time_ms // 1000, 60)
    outcome = f"Won in {minutes}:{seconds:02}" if run.status == "won" else f"{run.home} cards home"
    date = date_of(day)
    lines = (
        f"Samedeal daily · {GAMES[game].name} · {date.day} {date:%b %Y}",
        "🟩" * filled + "⬜" * (_SQUARES - filled),
        f"{outcome} · {streak}-day streak" if streak > 1 else outcome,
        f"{origin}/daily?game={game}",
    )
    return "\n".join(lines)
