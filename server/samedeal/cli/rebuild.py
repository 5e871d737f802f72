"""`samedeal rebuild`"""

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from samedeal.cli.console import NO, say
from samedeal.cli.storage import DataDirOption, RedisUrlOption, with_store
from samedeal.features.results import rebuild as rebuilding
from samedeal.live.store import Store


def rebuild(data_dir: DataDirOption = None, redis_url: RedisUrlOption = None) -> None:
    """Derive ratings, boards and histories anew from the logs. It may run beside live servers."""
    report = with_store(data_dir, redis_url, _rebuild)
    for race_id, reason in report.unsound.items():
        say(f"Race {race_id} does not count. {reason}")
    found = f" Not counted before: {report.found:,}." if report.found else ""
    print(f"Rebuilt. Finished races: {report.counted:,}.{found}")
    if report.unsound:
        raise typer.Exit(NO)


async def _rebuild(store: Store) -> rebuilding.Report:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Rebuilding", total=None)
        return await rebuilding.rebuild(
            store, lambda done, total: progress.update(bar, completed=done, total=total)
        )
