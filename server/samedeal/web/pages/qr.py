"""A link as a QR code."""

from io import BytesIO

import segno
from starlette.responses import Response

from samedeal.protocol.errors import Refusal

# Room for the longest host name. The link comes from a header, and a large code is slow to make.
_LONGEST_LINK = 350


def qr_image(link: str) -> Response:
    if len(link) > _LONGEST_LINK:
        raise Refusal("bad_request", "This server's address is too long for a QR code.")
    image = BytesIO()
    segno.make_qr(link).save(image, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")
