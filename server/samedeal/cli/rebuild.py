"""`samedeal rebuild`"""

from functools import partial

import typer

from samedeal.cli.console import NO, say
from samedeal.cli.progress import progress_bars
from samedeal.cli.storage import DataDirOption, RedisUrlOption, ReplicasOption, with_store
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import RebuildReport, rebuild_results
from samedeal.live.store import Store


def rebuild(
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    replicas: ReplicasOption = None,
) -> None:
    """Derive ratings, boards and histories anew from the logs. It may run beside live servers."""
    report = with_store(data_dir, redis_url, _rebuild, replicas=replicas)
    for race_id, reason in report.invalid.items():
        say(f"Race {race_id} does not count. {reason}")
    for race_id, unknown in report.newer.items():
        say(f"Race {race_id} is left for a newer Samedeal: this one does not know {unknown}.")
    found = f" Not counted before: {report.found:,}." if report.found else ""
    print(f"Rebuilt. Finished races: {report.counted:,}.{found}")
    if report.invalid:
        raise typer.Exit(NO)


async def _rebuild(store: Store) -> RebuildReport:
    with progress_bars() as progress:
        return await rebuild_results(store, EXTENSIONS, partial(progress, "Rebuilding"))
