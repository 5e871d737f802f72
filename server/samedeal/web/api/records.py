"""Routes for records, positions and verdicts."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.protocol.limits import RECORD_BYTES
from samedeal.protocol.records import (
    Keys,
    MoveList,
    MovesVerdict,
    Position,
    PositionQuery,
    Verdict,
)
from samedeal.records.positions import position_of, rewind
from samedeal.records.record import Record
from samedeal.web.api.routing import Router
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

# Playing this many commands again costs about as much as a plain request.
_COMMANDS_A_REQUEST = 100

router = Router()


@router.get("/races/{race_id}/record", limit=Limit.WORK, gives=Record)
async def export_record(services: Services, race_id: str) -> Response:
    """A finished race's whole log, signed."""
    record = await services.notary.record(race_id)
    headers = {"Content-Disposition": f'inline; filename="samedeal-{race_id}.json"'}
    return Response(record, headers=headers, media_type="application/json")


@router.get("/races/{race_id}/position")
async def show_position(
    services: Services, request: Request, race_id: str, query: PositionQuery
) -> Position:
    """A seat's position in a finished race."""
    race = await services.notary.revealed_race(race_id)
    seat = rewind(race, query.seat, query.move, query.at_ms)
    services.throttle.spend(request, Limit.REQUESTS, seat.commands / _COMMANDS_A_REQUEST)
    return position_of(seat)


@router.post("/verify", limit=Limit.WORK, body_bytes=RECORD_BYTES, takes=Record | MoveList)
async def verify(services: Services, body: bytes) -> Verdict | MovesVerdict:
    """Check a record, or score a list of moves. One that breaks a rule is a 200, and not valid."""
    return await services.notary.verdict(body)


@router.get("/keys")
async def list_keys(services: Services) -> Keys:
    """Every key that this installation has signed records with."""
    return Keys(await services.notary.signing.keys())
