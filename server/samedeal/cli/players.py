"""`samedeal players`"""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeAlias

import typer
from msgspec import Struct

from samedeal.cli.console import NO, JsonOption, fail, print_json, printable, say
from samedeal.cli.storage import DataDirOption, RedisUrlOption, ReplicasOption, with_store
from samedeal.features.bots.seating import is_bot_name
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import checked_name, plain_name

IdArgument: TypeAlias = Annotated[
    str, typer.Argument(metavar="PLAYER", help="A player's id, or the address of their profile.")
]

players = typer.Typer(no_args_is_help=True, help="Find, rename, ban and erase players.")


class Found(Struct):
    id: str
    name: str
    banned: bool


@players.command()
def find(
    text: Annotated[str, typer.Argument(help="An id, or part of a name.")] = "",
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    as_json: JsonOption = False,
) -> None:
    """List players, whatever the case, accents or invisible characters of their names."""

    async def job(store: Store) -> list[Found]:
        wanted = plain_name(text)
        names = {
            player_id: name
            async for player_id, name in store.players.everyone()
            if player_id == text or wanted in plain_name(name)
        }
        if not text:
            await _leave_out_server_bots(store, names)
        banned = await store.players.barred(names) if names else set()
        return [
            Found(each, names[each], each in banned)
            for each in sorted(names, key=names.__getitem__)
        ]

    found = with_store(data_dir, redis_url, job, replicas=0)
    if as_json:
        print_json({"players": found})
    elif found:
        for each in found:
            print(each.id, "banned" if each.banned else "active", printable(each.name), sep="  ")
    else:
        say("No player matches.")
    if not found:
        raise typer.Exit(NO)


async def _leave_out_server_bots(store: Store, names: dict[str, str]) -> None:
    """Earlier releases stored a player for each. A search by id or name still finds them."""
    for player_id in [each for each, name in names.items() if is_bot_name(name)]:
        if (player := await store.players.find(player_id)) and player.bot:
            del names[player_id]


@players.command()
def rename(
    player: IdArgument,
    name: str,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Give a player another name, in past races too."""

    async def change(store: Store, found: Player) -> str:
        await store.players.rename(found.id, checked_name(name))
        return f"is now called {checked_name(name)}"

    _change(player, data_dir, redis_url, replicas, change)


@players.command()
def ban(
    player: IdArgument,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Refuse a player's tokens, and take them off the boards."""

    async def change(store: Store, found: Player) -> str:
        await store.players.set_banned(found.id, True)
        return "is banned"

    _change(player, data_dir, redis_url, replicas, change)


@players.command()
def unban(
    player: IdArgument,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Lift a ban. The player has all their ratings back."""

    async def change(store: Store, found: Player) -> str:
        await store.players.set_banned(found.id, False)
        return "is not banned"

    _change(player, data_dir, redis_url, replicas, change)


@players.command()
def erase(
    player: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Erase a player's name and tokens for good. Their races stay, and still verify."""

    async def change(store: Store, found: Player) -> str:
        if not yes:
            fail(f"Erasing {found.name} ({found.id}) cannot be undone. Add --yes to go ahead.")
        await store.players.erase(found.id)
        return "has been erased"

    _change(player, data_dir, redis_url, replicas, change)


def _change(
    player: str,
    data_dir: Path | None,
    redis_url: str | None,
    replicas: int | None,
    change: Callable[[Store, Player], Awaitable[str]],
) -> None:
    player_id = player.strip().partition("?")[0].rstrip("/").rpartition("/")[2]

    async def job(store: Store) -> str:
        found = await store.players.find(player_id, even_banned=True)
        if found is None:
            raise Refusal.of("no_such_player_id")
        return f"{found.name} ({found.id}) {await change(store, found)}."

    print(printable(with_store(data_dir, redis_url, job, replicas=replicas)))
