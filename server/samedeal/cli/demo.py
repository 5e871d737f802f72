"""`samedeal demo`"""

import asyncio
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec.structs import replace

from samedeal.cli.bot import standing_text
from samedeal.cli.console import GameOption, chosen_game, say, show
from samedeal.cli.serve import open_port
from samedeal.cli.storage import redis_at
from samedeal.features.bots.levels import LEVELS
from samedeal.hosting.node import run_node
from samedeal.web.config import Config
from samedeal_client import Client, ClientError

_HOST = "127.0.0.1"
# Long enough for a browser to open, and for a look at the result.
_COUNTDOWN_S, _AFTER_WIN_S, _INTERVAL_S = 5, 45, 20


def demo(
    game: GameOption = "martha",
    port: Annotated[int, typer.Option(help="The port; 0 for any free one.", min=0, max=65535)] = 0,
    data_dir: Annotated[
        Path | None, typer.Option(help="Keep the races here.", show_default="a temporary folder")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the race's link.")
    ] = False,
) -> None:
    """Start a server on which bots race each other, and open the race to watch."""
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
        run_node(
            config,
            listener,
            lambda: tasks.append(
                asyncio.create_task(_run_races(url, game_id, browse=not no_browser))
            ),
        )


async def _run_races(url: str, game: str, browse: bool) -> None:
    """One race after another, each the rematch of the last, so that spectators can follow."""
    print(f"Samedeal is running at {url}\nYou can race there too. Ctrl+C stops it.", flush=True)
    try:
        async with Client(url, "Demo") as client:
            times = {"countdown_s": _COUNTDOWN_S, "after_win_s": _AFTER_WIN_S}
            race = await client.create(game, seats=len(LEVELS), listed=True, deal="easy", **times)
            for level in LEVELS:
                await client.add_bot(race.id, level)
            if browse:  # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[url + race.url], daemon=True).start()
            while True:
                print(f"\nWatch the bots race at {url}{race.url}", flush=True)
                # It polls, because a socket would be counted as a spectator.
                while not (race := await client.race(race.id)).standings:  # noqa: ASYNC110
                    await asyncio.sleep(2)
                show(map(standing_text, race.standings))
                await asyncio.sleep(_INTERVAL_S)
                race = await client.rematch(race.id)
    except ClientError as error:
        say(f"The bots have stopped racing, and the server runs on. {error}")
