"""How to tell that a log or a result is the work of a newer release."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import ValidationError, convert

from samedeal.protocol.errors import Refusal
from samedeal.protocol.policy import Policy
from samedeal.race.events import KNOWN_FORMATS
from samedeal.race.rulesets import RULESETS
from samedeal.rules.errors import quoted

T = TypeVar("T")

_RETRY_AFTER_MS = 5000
# How msgspec reports a value or a field that a type does not list.
_NOT_LISTED = ("Invalid enum value", "Object contains unknown field")


class NeedsNewerVersion(Refusal):
    """A newer release wrote this race or result. It is not damaged, and must be left as it is.

    `unknown` names what this release does not know, such as "rules_version 9". A visitor is told
    to try again, because during an upgrade the next request may reach a newer node.
    """

    def __init__(self, unknown: str) -> None:
        refusal = Refusal.of("needs_newer_version", unknown=unknown, retry_after_ms=_RETRY_AFTER_MS)
        super().__init__(*refusal.args)
        self.unknown = unknown
        self.args = (unknown,)  # What pickle passes to `__init__`, on the way back from a worker.


class _StrictPolicy(Policy, frozen=True, forbid_unknown_fields=True):
    """A client may ignore a new field of a policy. A node that runs or judges the race may not."""


def require_known_versions(created: Mapping[str, Any]) -> None:
    """Check the fields of a first event. What is merely malformed is left to the decoder."""
    for field, known in (("format_version", KNOWN_FORMATS), ("rules_version", RULESETS)):
        version = created.get(field)
        if type(version) is int and version not in known:
            raise NeedsNewerVersion(f"{field} {version!s:.20}")
    with suppress(ValidationError):
        convert_known(created.get("policy"), _StrictPolicy, "its policy")


def require_playable(created: Mapping[str, Any]) -> None:
    """Check a stored log, whose unknown game is a newer node's. In a record, that is a fault."""
    require_known_versions(created)
    if created["game"] not in RULESETS[created["rules_version"]].games:
        raise NeedsNewerVersion(f"the game {quoted(created['game'])}")


def convert_known(value: object, shape: type[T], what: str) -> T:
    """Like `msgspec.convert`, but an unlisted value or field raises `NeedsNewerVersion`."""
    try:
        return convert(value, shape)
    except ValidationError as error:
        if str(error).startswith(_NOT_LISTED):
            raise NeedsNewerVersion(what) from None
        raise
