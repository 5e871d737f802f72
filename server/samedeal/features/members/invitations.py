"""Invitations, and who came in by which. Only a hash of an invitation's code is kept."""

import asyncio
import re
from secrets import compare_digest

from msgspec import Struct, json
from msgspec.structs import asdict

from samedeal.features.members.wire import (
    Admission,
    Invitation,
    IssuedInvitation,
    NewInvitation,
    Status,
)
from samedeal.infra.clock import DAY_MS, Clock
from samedeal.infra.keys import ID_LENGTH, is_id, new_id
from samedeal.infra.players import INVITED
from samedeal.infra.redis.database import Database, Script
from samedeal.infra.tokens import token_hash
from samedeal.protocol.errors import Refusal

MOST_KEPT = 1000

_TERMS = "sd:{players}:invitations"
_USES = "sd:{players}:invitation-uses"
_REVOKED = "sd:{players}:revoked-invitations"
_USE = Script(__package__, "use_invitation")
_IN_LINK = re.compile(r"/invite/(\w+)")


class _Terms(Struct):
    """What never changes about an invitation."""

    hash: str
    by: str | None
    note: str
    made_at: int
    expires_at: int
    uses: int


def code_in(text: str) -> str:
    """The code in an invitation's link, or else the text itself. A code begins with its id."""
    link = _IN_LINK.search(text)
    return (link[1] if link else text).strip().lower()


def path_of(code: str) -> str:
    return f"/invite/{code}"


class Invitations:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def make(self, wanted: NewInvitation, by: str | None, origin: str) -> IssuedInvitation:
        await self._make_room()
        invitation_id, now = new_id(), self._clock.now()
        code = invitation_id + new_id() + new_id()
        expires_at = now + round(wanted.days * DAY_MS)
        terms = _Terms(token_hash(code), by, wanted.note.strip(), now, expires_at, wanted.uses)
        await self._database.call("HSET", _TERMS, invitation_id, json.encode(terms))
        made = self._view(invitation_id, terms, used=0, revoked=False)
        return IssuedInvitation(**asdict(made), code=code, url=origin + path_of(code))

    async def all(self) -> list[Invitation]:
        """The newest first."""
        stored, counts, revoked = await asyncio.gather(
            self._database.call("HGETALL", _TERMS),
            self._database.call("HGETALL", _USES),
            self._database.call("SMEMBERS", _REVOKED),
        )
        used, revoked = dict(zip(counts[::2], counts[1::2], strict=True)), set(revoked)
        views = (
            self._view(key.decode(), _decode(terms), int(used.get(key, 0)), key in revoked)
            for key, terms in zip(stored[::2], stored[1::2], strict=True)
        )
        return sorted(views, key=lambda each: each.made_at, reverse=True)

    async def revoke(self, id_or_link: str) -> Invitation:
        """Those who came in by it stay."""
        invitation_id = code_in(id_or_link)[:ID_LENGTH]
        if (terms := await self._terms(invitation_id)) is None:
            raise Refusal.of("no_such_invitation")
        await self._database.call("SADD", _REVOKED, invitation_id)
        return await self._current(invitation_id, terms)

    async def revoke_all_by(self, player_id: str) -> None:
        for each in await self.all():
            if each.by == player_id and each.status == "open":
                await self._database.call("SADD", _REVOKED, each.id)

    async def check(self, code_or_link: str) -> Invitation:
        """Raises a `Refusal` that says why, unless it can be used. This uses nothing up."""
        code = code_in(code_or_link)
        terms = await self._terms(code[:ID_LENGTH])
        if terms is None or not compare_digest(terms.hash, token_hash(code)):
            raise Refusal.of("invitation_unknown")
        invitation = await self._current(code[:ID_LENGTH], terms)
        match invitation.status:
            case "revoked":
                raise Refusal.of("invitation_revoked")
            case "used_up":
                raise Refusal.of("invitation_used_up")
            case "expired":
                raise Refusal.of("invitation_expired")
        return invitation

    async def use(self, code_or_link: str, player_id: str) -> None:
        keys = (_TERMS, _USES, _REVOKED, INVITED)
        # If somebody else was quicker, the next check says what has become of the invitation.
        while True:
            found = await self.check(code_or_link)
            admission = json.encode(Admission(found.id, found.by, found.note, self._clock.now()))
            if await self._database.run(_USE, keys, found.id, found.uses, player_id, admission):
                return

    async def admission_of(self, player_id: str) -> Admission | None:
        """None for a player who came without an invitation."""
        stored = await self._database.call("HGET", INVITED, player_id)
        return json.decode(stored, type=Admission) if stored else None

    async def _make_room(self) -> None:
        """Forgets the oldest of those that can no longer be used."""
        excess = await self._database.call("HLEN", _TERMS) - MOST_KEPT + 1
        if excess <= 0:
            return
        ended = [each.id for each in await self.all() if each.status != "open"][-excess:]
        if len(ended) < excess:
            raise Refusal.of("too_many_invitations", limit=MOST_KEPT)
        # The terms go first, or the invitation would be open again for a moment.
        for command, key in (("HDEL", _TERMS), ("HDEL", _USES), ("SREM", _REVOKED)):
            await self._database.call(command, key, *ended)

    async def _terms(self, invitation_id: str) -> _Terms | None:
        stored = is_id(invitation_id) and await self._database.call("HGET", _TERMS, invitation_id)
        return _decode(stored) if stored else None

    async def _current(self, invitation_id: str, terms: _Terms) -> Invitation:
        used, revoked = await asyncio.gather(
            self._database.call("HGET", _USES, invitation_id),
            self._database.call("SISMEMBER", _REVOKED, invitation_id),
        )
        return self._view(invitation_id, terms, int(used or 0), bool(revoked))

    def _view(self, invitation_id: str, terms: _Terms, used: int, revoked: bool) -> Invitation:
        status: Status = "open"
        if revoked:
            status = "revoked"
        elif used >= terms.uses:
            status = "used_up"
        elif self._clock.now() >= terms.expires_at:
            status = "expired"
        by, note, uses = terms.by, terms.note, terms.uses
        return Invitation(
            invitation_id, by, note, terms.made_at, terms.expires_at, uses, used, status
        )


def _decode(stored: bytes) -> _Terms:
    return json.decode(stored, type=_Terms)
