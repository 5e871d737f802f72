"""`samedeal players`"""

from typing import Annotated, TypeAlias

import typer

from samedeal.cli.console import NO, JsonOption, fail, output, say, show
from samedeal.cli.storage import store_command
from samedeal.features.bots.seating import is_bot_name
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import checked_name, plain_name

IdArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="PLAYER", help="A player's id, or the address of their profile.")
]

players = typer.Typer(no_args_is_help=True, help="Find, rename, ban and erase players.")


@players.command()
@store_command(writes=False)
async def find(
    store: Store,
    text: Annotated[str, typer.Argument(help="An id, or part of a name.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List players, whatever the case, accents or invisible characters of their names."""
    wanted = plain_name(text)
    names = {
        player_id: name
        async for player_id, name in store.players.everyone()
        if player_id == text or wanted in plain_name(name)
    }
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
async def rename(store: Store, player: IdArgument, name: str) -> None:
    """Give a player another name, in past races too."""
    found = await _chosen_player(store, player)
    await store.players.rename(found.id, checked_name(name))
    _report(found, f"is now called {checked_name(name)}")


@players.command()
@store_command(writes=True)
async def ban(store: Store, player: IdArgument) -> None:
    """Refuse a player's tokens, and take them off the boards."""
    found = await _chosen_player(store, player)
    await store.players.set_banned(found.id, True)
    _report(found, "is banned")


@players.command()
@store_command(writes=True)
async def unban(store: Store, player: IdArgument) -> None:
    """Lift a ban. The player has all their ratings back."""
    found = await _chosen_player(store, player)
    await store.players.set_banned(found.id, False)
    _report(found, "is not banned")


@players.command()
@store_command(writes=True)
async def erase(
    store: Store,
    player: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
) -> None:
    """Erase a player's name and tokens for good. Their races stay, and still verify."""
    found = await _chosen_player(store, player)
    if not yes:
        fail(f"Erasing {found.name} ({found.id}) cannot be undone. Add --yes to go ahead.")
    await store.players.erase(found.id)
    _report(found, "has been erased")


async def _chosen_player(store: Store, id_or_address: str) -> Player:
    player_id = id_or_address.strip().partition("?")[0].rstrip("/").rpartition("/")[2]
    found = await store.players.find(player_id, even_banned=True)
    if found is None:
        raise Refusal.of("no_such_player_id")
    return found


def _report(player: Player, outcome: str) -> None:
    show([f"{player.name} ({player.id}) {outcome}."])
