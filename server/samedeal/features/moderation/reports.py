"""The open reports in Redis. All complaints of one name, or of one line, make one report."""

from collections.abc import Iterable

from msgspec import Struct, json

from samedeal.features.moderation.lines import CopiedLine
from samedeal.infra.clock import DAY_MS
from samedeal.infra.keys import derived_id
from samedeal.infra.redis.database import Script
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal

MOST_REPORTS, MOST_COMPLAINTS = 1000, 10
REPORTS_AN_HOUR = 10
REPORT_LIFE_MS = 90 * DAY_MS
RATE_KEYS = r"\{moderation\}:report-rate:.*"

_KEYS = _REPORTS, _BY_TIME = "sd:{moderation}:reports", "sd:{moderation}:report-times"
_ADD, _CLOSE = Script(__package__, "add_report"), Script(__package__, "close_reports")


class Subject(Struct, frozen=True):
    """A player's name as it was or, with a `copy`, one of their lines."""

    player: str
    name: str
    copy: CopiedLine | None = None

    @property
    def id(self) -> str:
        if self.copy:
            return derived_id(f"line {self.copy.chat} {self.copy.line.id}")
        return derived_id(f"name {self.player} {self.name}")


class StoredComplaint(Struct, frozen=True):
    at: int
    note: str


class Report(Struct, frozen=True):
    """`complaints` are by reporter."""

    subject: Subject
    complaints: dict[str, StoredComplaint]

    @property
    def first_at(self) -> int:
        return min(each.at for each in self.complaints.values())


_decode = json.Decoder(Report).decode


class Reports:
    def __init__(self, store: Store) -> None:
        self._database = store.database
        self._clock = store.clock

    async def add(self, subject: Subject, reporter: str, note: str, limited: bool) -> None:
        """A reporter's second complaint of the same thing changes nothing. Raises `Refusal`."""
        await self._drop_expired()
        now = self._clock.now()
        keys = (*_KEYS, f"sd:{{moderation}}:report-rate:{reporter}")
        complaint = (reporter, json.encode(StoredComplaint(now, note)), now)
        bounds = (MOST_REPORTS, MOST_COMPLAINTS, REPORTS_AN_HOUR if limited else 0)
        match await self._database.run(
            _ADD, keys, subject.id, json.encode(subject), *complaint, *bounds
        ):
            case [b"full", _]:
                raise Refusal.of("reports_full", limit=MOST_REPORTS)
            case [b"rate", wait_ms]:
                raise Refusal.of("too_many_reports", limit=REPORTS_AN_HOUR, retry_after_ms=wait_ms)

    async def all(self) -> list[Report]:
        await self._drop_expired()
        return [*map(_decode, await self._database.call("HVALS", _REPORTS))]

    async def find(self, report_id: str) -> Report | None:
        stored = await self._database.call("HGET", _REPORTS, report_id)
        return _decode(stored) if stored else None

    async def close(self, reports: Iterable[Report]) -> list[Report]:
        """Those that nobody else had closed first."""
        ids = [each.subject.id for each in reports]
        return [*map(_decode, await self._database.run(_CLOSE, _KEYS, *ids))] if ids else []

    async def _drop_expired(self) -> None:
        until = self._clock.now() - REPORT_LIFE_MS
        if expired := await self._database.call("ZRANGE", _BY_TIME, 0, until, "BYSCORE"):
            await self._database.run(_CLOSE, _KEYS, *expired)
