"""JSON answers, and the status that goes with each refusal."""

from math import ceil

from msgspec import json
from starlette.responses import Response

from samedeal.infra import metrics
from samedeal.protocol.errors import Refusal

_CONFLICT = 409
_STATUSES = {
    "bad_request": 400,
    "unreadable": 400,
    "unknown_version": 400,
    "unauthorized": 401,
    "no_cookie": 401,
    "wrong_host": 403,
    "forbidden": 403,
    "banned": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "too_large": 413,
    "no_websockets": 426,
    "rate_limited": 429,
    "unavailable": 503,
}
_MEDIA_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}


def json_answer(value: object, status: int = 200) -> Response:
    return Response(json.encode(value), status, media_type="application/json")


def status_of(refusal: Refusal) -> int:
    """An unlisted code means that the race's state does not allow the request, so it is a 409."""
    # A bug has the code `unavailable`, because released clients know no other for it on a socket.
    return 500 if refusal.reason == "server_bug" else _STATUSES.get(refusal.code, _CONFLICT)


def refusal_answer(refusal: Refusal) -> Response:
    metrics.REFUSALS.labels(refusal.code).inc()
    response = json_answer(refusal.answer(), status_of(refusal))
    if refusal.retry_after_ms:
        response.headers["Retry-After"] = str(ceil(refusal.retry_after_ms / 1000))
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def download(name: str, extension: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="samedeal-{name}.{extension}"'}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[extension])
