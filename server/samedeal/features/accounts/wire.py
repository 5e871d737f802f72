"""The requests and answers of the routes for names, devices and recovery codes."""

from typing import Annotated

from msgspec import Meta, Struct


class NewName(Struct):
    name: str


class DeviceLink(Struct):
    """Whoever opens `url`, or redeems `code`, first and before `expires_at` is this player too."""

    code: str
    url: str
    expires_at: int


class Redemption(Struct):
    code: str


class RecoveryCode(Struct):
    code: Annotated[str, Meta(max_length=200)]


class Device(Struct):
    """`current` is the one that asks. `used_at` is right to an hour. An unknown time is null."""

    id: str
    label: str
    added_at: int | None
    used_at: int | None
    current: bool


class DeviceList(Struct):
    """`recovery_code_at` is when the player's recovery code was made, or null without one."""

    devices: list[Device]
    recovery_code_at: int | None


class SignOutQuery(Struct):
    """Without `force`, the last way to be a player is not signed out."""

    force: bool = False


class OverlayKey(Struct):
    """It goes into an overlay's address as `key`."""

    key: Annotated[str, Meta(max_length=64)] = ""
