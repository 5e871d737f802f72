"""A link as a QR code."""

from io import BytesIO

import segno
from starlette.responses import Response


def qr_image(link: str) -> Response:
    image = BytesIO()
    segno.make_qr(link).save(image, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")
