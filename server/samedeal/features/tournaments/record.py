"""The route for a finished tournament's record."""

from samedeal.features.tournaments.exporter import TournamentExporter
from samedeal.features.tournaments.logs import NoSuchTournament, TournamentKeys, TournamentLogs
from samedeal.protocol.errors import Refusal
from samedeal.records.tournaments.record import TournamentRecord
from samedeal.tournament.events import Cancelled, Finished
from samedeal.web.feature import Feature
from samedeal.web.long_answers import LongAnswer
from samedeal.web.throttle import Limit, Spend

# A large record counts as many requests, but never as more than half of an address's burst.
_ENTRANTS_A_REQUEST, _MOST_REQUESTS = 16, Limit.WORK.rate.burst // 2

feature = Feature(__package__)


@feature.get("/tournaments/{tournament_id}/record", limit=Limit.WORK, gives=TournamentRecord)
async def export_tournament(
    logs: TournamentLogs,
    exporter: TournamentExporter,
    spend: Spend,
    address: str,
    tournament_id: str,
) -> LongAnswer:
    """A finished tournament's whole log with its races, signed."""
    match await logs.last_event(TournamentKeys(tournament_id)):
        case Finished(standings=table):
            spend(Limit.WORK, min(len(table) // _ENTRANTS_A_REQUEST, _MOST_REQUESTS))
            parts = exporter.parts(tournament_id, address)
            return LongAnswer(parts, f"samedeal-tournament-{tournament_id}.json")
        case Cancelled():
            raise Refusal.of("tournament_has_no_record")
        case None:
            raise NoSuchTournament
    raise Refusal.of("tournament_record_too_early")
