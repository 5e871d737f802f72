"""Commands run in the test's own process, which saves the seconds that each takes to start."""

from concurrent.futures import ThreadPoolExecutor

import typer
from typer.testing import CliRunner


def invoke(command, *arguments):
    """`command` is its function or group. In a thread, since it runs an event loop of its own."""
    app = command
    if not isinstance(app, typer.Typer):
        app = typer.Typer()
        app.command()(command)
    words = [str(each) for each in arguments]
    unset = dict.fromkeys(("SAMEDEAL_REDIS_URL", "SAMEDEAL_DATA_DIR"))
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(
            CliRunner(env=unset).invoke, app, words, catch_exceptions=False
        ).result()


def succeed(command, *arguments):
    """What it prints."""
    done = invoke(command, *arguments)
    assert done.exit_code == 0, done.stderr
    return done.stdout
