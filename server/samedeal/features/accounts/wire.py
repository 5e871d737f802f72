"""The requests and answers of the routes for names and device links."""

from msgspec import Struct


class NewName(Struct):
    name: str


class DeviceLink(Struct):
    """Whoever opens `url`, or redeems `code`, first and before `expires_at` is this player too."""

    code: str
    url: str
    expires_at: int


class Redemption(Struct):
    code: str
