"""`samedeal demo`"""

import asyncio
import signal
import sys
import threading
import time
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec.structs import replace

from samedeal.cli.bot import play_run, row_text, standing_text
from samedeal.cli.console import GameOption, chosen_game, say, show
from samedeal.cli.serve import open_port
from samedeal.cli.storage import redis_at
from samedeal.features.bots.levels import LEVELS, Level
from samedeal.features.bots.seating import free_names
from samedeal.hosting.node import run_node
from samedeal.protocol.bots import LevelName
from samedeal.web.config import Config
from samedeal_client import Client, ClientError, Entrant

_HOST = "127.0.0.1"
# Long enough for a browser to open, and for a look at the result.
_COUNTDOWN_S, _AFTER_WIN_S, _INTERVAL_S = 5, 45, 20

_FIELD: tuple[LevelName, ...] = ("expert", "skilled", "skilled", "skilled", "casual", "casual")
# At a bot's usual pace a tournament would take a quarter of an hour.
_TIMES_AS_FAST = 6
_ROUND = {"deal": "easy", "watch": "live", "time_limit_s": 60, "after_win_s": 10}
_FIRST_ROUND_IN_S, _BREAK_S, _FINALISTS = 8, 6, 3


def demo(
    game: GameOption = "martha",
    tournament: Annotated[
        bool, typer.Option("--tournament", help="Three rounds and a final, not single races.")
    ] = False,
    port: Annotated[int, typer.Option(help="The port; 0 for any free one.", min=0, max=65535)] = 0,
    data_dir: Annotated[
        Path | None, typer.Option(help="Keep the races here.", show_default="a temporary folder")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
) -> None:
    """Start a server on which bots race each other, and open it to watch."""
    game_id = chosen_game(game).id
    # Clean up on SIGTERM, also before the server has set its own handler.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        listener = stack.enter_context(open_port(_HOST, port))
        folder = data_dir or Path(stack.enter_context(TemporaryDirectory(prefix="samedeal-")))
        redis_url = stack.enter_context(redis_at(folder, None, share=False))
        config = Config(redis_url=redis_url, deal_pool=1)
        if data_dir is None:
            # Otherwise each run would leave one more cookie in the browser for 400 days.
            config = replace(config, cookie_life_s=None)
        url = f"http://{_HOST}:{listener.getsockname()[1]}"
        # The loop holds a task only weakly. It cancels this one when the server has stopped.
        tasks: list[asyncio.Task[None]] = []
        play = _tournament if tournament else _races
        run_node(
            config,
            listener,
            lambda: tasks.append(asyncio.create_task(_run(play, url, game_id, not no_browser))),
        )


async def _run(
    play: Callable[[Client, str, bool], Awaitable[None]], url: str, game: str, browse: bool
) -> None:
    print(f"Samedeal is running at {url}\nYou can race there too. Ctrl+C stops it.", flush=True)
    try:
        async with Client(url, "Demo") as client:
            await play(client, game, browse)
    except* ClientError as errors:
        say(f"The bots have stopped racing, and the server runs on. {errors.exceptions[0]}")


async def _races(client: Client, game: str, browse: bool) -> None:
    """One race after another, each the rematch of the last, so that spectators can follow."""
    times = {"countdown_s": _COUNTDOWN_S, "after_win_s": _AFTER_WIN_S}
    race = await client.create(game, seats=len(LEVELS), listed=True, deal="easy", **times)
    for level in LEVELS:
        await client.add_bot(race.id, level)
    if browse:
        _open(client.url + race.url)
    while True:
        print(f"\nWatch the bots race at {client.url}{race.url}", flush=True)
        # It polls, because a socket would be counted as a spectator.
        while not (race := await client.race(race.id)).standings:  # noqa: ASYNC110
            await asyncio.sleep(2)
        show(map(standing_text, race.standings))
        await asyncio.sleep(_INTERVAL_S)
        race = await client.rematch(race.id)


async def _tournament(client: Client, game: str, browse: bool) -> None:
    """Its bots are clients, since the server's own keep a person's pace."""
    games = [game, *(each for each in ("munger", "martha") if each != game)][:2]
    created = await client.create_tournament(
        "Demo Cup",
        "points",
        [{"game": each, **_ROUND} for each in (*games, game)],
        final=_FINALISTS,
        starts_at=round((time.time() + _FIRST_ROUND_IN_S) * 1000),
        break_s=_BREAK_S,
        listed=True,
    )
    names: list[str] = []
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as bots:
        for level in _FIELD:
            names.append(next(free_names(level, names)))
            bot = await stack.enter_async_context(Client(client.url, names[-1]))
            entrant = await stack.enter_async_context(bot.enter(created.id))
            brisk = replace(LEVELS[level], beat_s=LEVELS[level].beat_s / _TIMES_AS_FAST)
            bots.create_task(_play_rounds(entrant, brisk))
        print(f"\nWatch the bots play a tournament at {client.url}{created.url}", flush=True)
        if browse:
            _open(client.url + created.url)
        show(map(row_text, await entrant.finished()))
    print("Its replays and its record are there until you stop the server.", flush=True)


async def _play_rounds(entrant: Entrant, level: Level) -> None:
    async for racer in entrant.races():
        await play_run(racer, level)


def _open(link: str) -> None:
    """Some browsers do not return until they are closed."""
    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
