"""`samedeal players`"""

from typing import Annotated, TypeAlias

import typer

from samedeal.cli.console import NO, JsonOption, fail, output, say, show
from samedeal.cli.links import PublicUrlOption, expiry, explain_link, site_address
from samedeal.cli.storage import store_command
from samedeal.features.accounts.wire import DeviceLink
from samedeal.features.bots.seating import is_bot_name
from samedeal.features.moderation.actions import Actor
from samedeal.features.moderation.notes import checked_note
from samedeal.features.moderation.players import PlayerActions
from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.search import id_in, matching
from samedeal.features.moderation.wire import PlayerStanding
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import checked_name

IdArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="PLAYER", help="A player's id, or the address of their profile.")
]
ReasonOption: TypeAlias = Annotated[str, typer.Option(help="Why, for the record of actions.")]

players = typer.Typer(no_args_is_help=True, help="Find, rename, ban and erase players.")


@players.command()
@store_command(writes=False)
async def find(
    store: Store,
    text: Annotated[str, typer.Argument(help="Part of a name, an id or a profile's address.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List players, whatever the case, accents or invisible characters of their names."""
    names = await matching(store, text)
    if not text:
        await _leave_out_server_bots(store, names)
    banned = await store.players.barred(names) if names else set()
    ids = sorted(names, key=names.__getitem__)
    found = [{"id": each, "name": names[each], "banned": each in banned} for each in ids]
    lines = (f"{each}  {'banned' if each in banned else 'active'}  {names[each]}" for each in ids)
    output(as_json, {"players": found}, lines)
    if not found:
        if not as_json:
            say("No player matches.")
        raise typer.Exit(NO)


async def _leave_out_server_bots(store: Store, names: dict[str, str]) -> None:
    """Earlier releases stored a player for each. A search by id or name still finds them."""
    for player_id in [each for each, name in names.items() if is_bot_name(name)]:
        if (player := await store.players.find(player_id)) and player.bot:
            del names[player_id]


@players.command()
@store_command(writes=True)
async def rename(store: Store, player: IdArgument, name: str, reason: ReasonOption = "") -> None:
    """Give a player another name, in past races too. They cannot change it until it is unlocked."""
    found = await chosen_player(store, player)
    await PlayerActions(store).rename(as_operator(reason), found, name)
    report(found, f"is now called {checked_name(name)}")


@players.command()
@store_command(writes=True)
async def unlock(store: Store, player: IdArgument, reason: ReasonOption = "") -> None:
    """Let a player who was renamed choose their name again."""
    found = await chosen_player(store, player)
    await PlayerActions(store).unlock(as_operator(reason), found)
    report(found, "can change their name")


@players.command()
@store_command(writes=True)
async def ban(store: Store, player: IdArgument, reason: ReasonOption = "") -> None:
    """Refuse a player's tokens, free their seats, and take their name off every page."""
    found = await chosen_player(store, player)
    await PlayerActions(store).ban(as_operator(reason), found)
    report(found, "is banned, and no longer a moderator" if found.moderator else "is banned")


@players.command()
@store_command(writes=True)
async def unban(store: Store, player: IdArgument, reason: ReasonOption = "") -> None:
    """Lift a ban. The player has their name and all their ratings back."""
    found = await chosen_player(store, player)
    await PlayerActions(store).unban(as_operator(reason), found)
    report(found, "is not banned")


@players.command()
@store_command(writes=True)
async def erase(
    store: Store,
    player: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
    reason: ReasonOption = "",
) -> None:
    """Erase a player's name and tokens for good. Their races stay, and still verify."""
    found = await chosen_player(store, player)
    if not yes:
        fail(f"Erasing {found.name} ({found.id}) cannot be undone. Add --yes to go ahead.")
    await PlayerActions(store).erase(as_operator(reason), found)
    report(found, "has been erased")


@players.command()
@store_command(writes=True)
async def link(
    store: Store, player: IdArgument, public_url: PublicUrlOption = None, reason: ReasonOption = ""
) -> None:
    """Print a link that makes a device this player, who may be a moderator."""
    found, origin = await chosen_player(store, player), site_address(public_url)
    show_link(await PlayerActions(store).link(as_operator(reason), found, origin), origin)


def as_operator(reason: str) -> Actor:
    return Actor(None, checked_note(reason))


async def chosen_player(store: Store, id_or_address: str) -> PlayerStanding:
    for found in await standings(store.database, [id_in(id_or_address)]):
        return found
    raise Refusal.of("no_such_player_id")


def report(player: PlayerStanding, outcome: str) -> None:
    show([f"{player.name} ({player.id}) {outcome}."])


def show_link(made: DeviceLink, origin: str) -> None:
    show([made.url])
    life = f"It works once, until {expiry(made.expires_at)}."
    explain_link(f"Whoever opens this link becomes that player. {life}", origin)
