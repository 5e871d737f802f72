"""A link as a QR code."""

from io import BytesIO

import segno
from starlette.responses import Response

from samedeal.protocol.errors import Refusal
from samedeal.web.throttle import Limit, Spend

# Room for the longest host name. The link comes from a header, and a large code is slow to make.
_LONGEST_LINK = 350
_COST_IN_REQUESTS = 10


def qr_image(link: str, spend: Spend) -> Response:
    spend(Limit.REQUESTS, _COST_IN_REQUESTS)
    if len(link) > _LONGEST_LINK:
        raise Refusal.of("address_too_long_for_qr")
    image = BytesIO()
    segno.make_qr(link).save(image, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")
