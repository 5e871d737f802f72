"""`samedeal invite`"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Literal

import typer

from samedeal.cli.console import JsonOption, fail, output, say
from samedeal.cli.links import PublicUrlOption, expiry, explain_link, site_address
from samedeal.cli.storage import DataDirOption, RedisUrlOption, ReplicasOption, with_store
from samedeal.features.members.invitations import Invitations
from samedeal.features.members.wire import (
    MOST_DAYS,
    MOST_USES,
    NOTE_CHARACTERS,
    Invitation,
    NewInvitation,
)
from samedeal.features.moderation.actions import ActionLog
from samedeal.live.store import Store
from samedeal.web.wording import plural

_DEFAULTS = NewInvitation()


def invite(
    action: Annotated[
        Literal["make", "list", "revoke"], typer.Argument(help="What to do.")
    ] = "make",
    invitation: Annotated[str | None, typer.Argument(help="To revoke: its id or link.")] = None,
    uses: Annotated[
        int, typer.Option(min=1, max=MOST_USES, help="How many people it admits.")
    ] = _DEFAULTS.uses,
    days: Annotated[float, typer.Option(help="How long it lasts.")] = _DEFAULTS.days,
    note: Annotated[str, typer.Option(help="Whom it is for. Only moderators see this.")] = "",
    public_url: PublicUrlOption = None,
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Make, list and revoke invitations to a site that is for members only."""
    if (action == "revoke") != (invitation is not None):
        fail("Give an invitation's id after revoke, and only there. For a name, use --note.")
    job: Callable[..., Awaitable[None]]
    if invitation is not None:
        job = partial(_revoke, invitation)
    elif action == "make":
        job = partial(_make, _checked_terms(uses, days, note), site_address(public_url))
    else:
        job, replicas = _list, 0
    with_store(
        data_dir, redis_url, partial(job, as_json), replicas=replicas, create=action == "make"
    )


def _checked_terms(uses: int, days: float, note: str) -> NewInvitation:
    if not 0 < days <= MOST_DAYS:
        fail(f"--days is more than 0 and at most {MOST_DAYS}.")
    if len(note) > NOTE_CHARACTERS or not note.isprintable():
        fail(f"--note is one line of at most {NOTE_CHARACTERS} characters.")
    return NewInvitation(uses, days, note)


async def _make(wanted: NewInvitation, origin: str, as_json: bool, store: Store) -> None:
    made = await Invitations(store.database, store.clock).make(wanted, None, origin)
    await ActionLog(store).add(None, "invite", invitation=made.id)
    output(as_json, made, [made.url])
    if not as_json:
        admits = f"Invitation {made.id} admits {plural(made.uses, 'player')}"
        until = expiry(made.expires_at)
        explain_link(f"{admits} until {until}. The link is not shown again.", origin)


async def _list(as_json: bool, store: Store) -> None:
    listed = await Invitations(store.database, store.clock).all()
    names = await store.players.names({each.by for each in listed if each.by})
    lines = (_line(each, names[each.by] if each.by else "the operator") for each in listed)
    output(as_json, {"invitations": listed}, lines)
    if not (listed or as_json):
        say("There are no invitations.")


async def _revoke(id_or_link: str, as_json: bool, store: Store) -> None:
    revoked = await Invitations(store.database, store.clock).revoke(id_or_link)
    await ActionLog(store).add(None, "revoke", invitation=revoked.id)
    came = f"It has admitted {plural(revoked.used, 'player')}."
    output(as_json, revoked, [f"Invitation {revoked.id} is revoked. {came}"])


def _line(invitation: Invitation, maker: str) -> str:
    status, used = invitation.status.replace("_", " "), f"{invitation.used}/{invitation.uses}"
    until = f"until {expiry(invitation.expires_at)}"
    return f"{invitation.id}  {status:7}  {used:>7} used  {until}  by {maker}  {invitation.note}"
