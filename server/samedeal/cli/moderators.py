"""`samedeal moderators`"""

from functools import partial
from typing import Annotated

import typer

from samedeal.cli.console import JsonOption, fail, output, say
from samedeal.cli.links import PublicUrlOption, site_address
from samedeal.cli.players import (
    IdArgument,
    ReasonOption,
    as_operator,
    chosen_player,
    report,
    show_link,
)
from samedeal.cli.storage import (
    DataDirOption,
    RedisUrlOption,
    ReplicasOption,
    store_command,
    with_store,
)
from samedeal.features.moderation.players import PlayerActions
from samedeal.features.moderation.roles import all_moderators
from samedeal.live.store import Store
from samedeal.protocol.names import checked_name

moderators = typer.Typer(no_args_is_help=True, help="Name the site's moderators.")


@moderators.command()
def add(
    player: Annotated[
        str | None, typer.Argument(help="A player's id, or the address of their profile.")
    ] = None,
    new: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Make a new player, and print a link that signs in."),
    ] = None,
    public_url: PublicUrlOption = None,
    reason: ReasonOption = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Make a player a moderator. On a new site, --new makes you the first."""
    if player is not None and new is None:
        job = partial(_appoint, player, reason)
    elif new is not None and player is None:
        job = partial(_appoint_new, new, reason, site_address(public_url))
    else:
        fail("Give a player's id or the address of their profile, or else --new NAME.")
    with_store(data_dir, redis_url, job, replicas=replicas, create=new is not None)


async def _appoint(player: str, reason: str, store: Store) -> None:
    found = await chosen_player(store, player)
    await PlayerActions(store).appoint(as_operator(reason), found)
    report(found, "is a moderator")


async def _appoint_new(name: str, reason: str, origin: str, store: Store) -> None:
    actions, by_operator = PlayerActions(store), as_operator(reason)
    player = await actions.find((await store.players.add(checked_name(name))).id)
    await actions.appoint(by_operator, player)
    say(f"{player.name} ({player.id}) is a new player, and a moderator.")
    show_link(await actions.link(by_operator, player, origin), origin)


@moderators.command()
@store_command(writes=True)
async def remove(store: Store, player: IdArgument, reason: ReasonOption = "") -> None:
    """Take the role from a moderator, at once. They stay a player."""
    found = await chosen_player(store, player)
    await PlayerActions(store).remove_moderator(as_operator(reason), found)
    report(found, "is no longer a moderator" if found.moderator else "was not a moderator")


@moderators.command("list")
@store_command(writes=False)
async def list_(store: Store, as_json: JsonOption = False) -> None:
    """List the moderators."""
    found = await all_moderators(store.database)
    listed = [{"id": each.id, "name": each.name} for each in found]
    output(as_json, {"moderators": listed}, (f"{each.id}  {each.name}" for each in found))
    if not (found or as_json):
        say("There are no moderators. Try: samedeal moderators add --new NAME")
