"""The route for a tournament's table, as JSON or for a spreadsheet."""

from msgspec import Struct
from starlette.responses import Response

from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.protocol.tournaments import TournamentStanding, TournamentStandings
from samedeal.web.answers import download
from samedeal.web.feature import Feature
from samedeal.web.queries import Format
from samedeal.web.spreadsheets import csv_heading, csv_rows

feature = Feature(__package__)


class StandingsQuery(Struct):
    format: Format = "json"


@feature.get("/tournaments/{tournament_id}/standings", gives=TournamentStandings)
async def show_standings(
    tournaments: Tournaments, tournament_id: str, query: StandingsQuery
) -> TournamentStandings | Response:
    """The whole table as it stands. In CSV, a round that somebody did not race is empty."""
    standings = (await tournaments.view(tournament_id, None)).standings
    if query.format == "csv":
        return download(f"{tournament_id}-standings", "csv", _spreadsheet(standings))
    return TournamentStandings(standings)


def _spreadsheet(standings: list[TournamentStanding]) -> bytes:
    played = len(standings[0].rounds) if standings else 0
    rounds = " ".join(f"round_{number}" for number in range(1, played + 1))
    heading = f"place name player points {rounds} solved score final_place status bot"
    return csv_heading(heading) + csv_rows(
        (
            *(row.place, row.name, row.player, row.points, *row.rounds),
            *(row.solved, row.score, row.final_place, row.status, row.bot),
        )
        for row in standings
    )
