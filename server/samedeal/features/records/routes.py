"""Routes for records, positions and verdicts."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.games.views import game_view
from samedeal.features.records.exporter import RecordExporter
from samedeal.features.records.merits import MeritsCache
from samedeal.features.records.signing_keys import SigningKeys
from samedeal.features.records.uploads import AnyVerdict, verify_upload
from samedeal.infra.jobs import JobQueue
from samedeal.live.hub import Hub
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.protocol.records import (
    Keys,
    Merits,
    MoveList,
    Position,
    PositionQuery,
    VerifyQuery,
)
from samedeal.records.positions import position_of, rewind
from samedeal.records.record import Record
from samedeal.records.tournaments.record import TournamentRecord
from samedeal.rules.games import GAMES
from samedeal.web.extensions import NavigationLink
from samedeal.web.feature import Feature
from samedeal.web.routing import Context
from samedeal.web.throttle import Limit

feature = Feature(__package__, extensions=[NavigationLink("Verify", "/verify")])


@feature.get("/races/{race_id}/record", limit=Limit.WORK, gives=Record)
async def export_record(
    hub: Hub, exporter: RecordExporter, request: Request, race_id: str
) -> Response:
    """A finished race's whole log, signed."""
    record = await exporter.export(await hub.revealed(race_id))
    body = record.plain
    headers = {"Content-Disposition": f'inline; filename="samedeal-{race_id}.json"'}
    # The middleware would compress it again for each reader.
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body = record.gzipped
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(body, headers=headers, media_type="application/json")


@feature.get("/races/{race_id}/position")
async def show_position(hub: Hub, race_id: str, query: PositionQuery) -> Position:
    """A seat's position in a finished race."""
    finished = await hub.revealed(race_id)
    seat = rewind(finished.race, query.seat, query.move, query.at_ms, finished.checkpoints)
    return position_of(seat)


@feature.get("/races/{race_id}/merits", gives=Merits)
async def show_merits(hub: Hub, merits: MeritsCache, race_id: str) -> Response:
    """Who was ahead at every point of a finished race."""
    body = await merits.encoded(await hub.revealed(race_id))
    return Response(body, media_type="application/json")


@feature.post(
    "/verify", limit=Limit.WORK, body_bytes=RECORD_BYTES, takes=Record | TournamentRecord | MoveList
)
async def verify(jobs: JobQueue, body: bytes, query: VerifyQuery) -> AnyVerdict:
    """Check a record, or score a list of moves. One that breaks a rule is a 200, and not valid."""
    return await verify_upload(jobs, body, query.merits)


@feature.get("/keys")
async def list_keys(signing_keys: SigningKeys) -> Keys:
    """Every key that this installation has signed records with."""
    return Keys(await signing_keys.keys())


@feature.page("/verify", "verify.html")
async def verify_page() -> Context:
    page_data = {"games": [game_view(game) for game in GAMES.values()], "most_bytes": RECORD_BYTES}
    return {"page_data": page_data}
