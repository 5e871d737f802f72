"""`samedeal rebuild`"""

import typer

from samedeal.cli.console import NO, say
from samedeal.cli.storage import store_command
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import RebuildReport, rebuild_results
from samedeal.hosting.log_kinds import require_archive
from samedeal.hosting.progress import progress_bar
from samedeal.hosting.tournaments import rebuild_tournaments
from samedeal.live.store import Store


@store_command(writes=True, reads_logs=True)
async def rebuild(store: Store) -> None:
    """Derive ratings, boards and histories anew from the logs. It may run beside live servers."""
    await require_archive(store)
    report = await rebuild_with_progress(store)
    for race_id, reason in report.invalid.items():
        say(f"Race {race_id} does not count. {reason}")
    for race_id, unknown in report.newer.items():
        say(f"Race {race_id} is left for a newer Samedeal: this one does not know {unknown}.")
    unread = await rebuild_tournaments(store)
    for tournament_id, fault in unread.items():
        say(f"Tournament {tournament_id} is left as it is. {fault.message}")
    found = f" Not counted before: {report.found:,}." if report.found else ""
    print(f"Rebuilt. Finished races: {report.counted:,}.{found}")
    if report.invalid or any(fault.code != "unknown_version" for fault in unread.values()):
        raise typer.Exit(NO)


async def rebuild_with_progress(store: Store) -> RebuildReport:
    with progress_bar("Rebuilding") as advance:
        return await rebuild_results(store, EXTENSIONS, advance)
