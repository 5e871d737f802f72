"""The `samedeal` command: one module for each of its commands."""

import sys
from importlib import import_module
from importlib.metadata import version
from keyword import iskeyword
from typing import Annotated

import typer

from samedeal.cli.console import COULD_NOT_RUN, say

# A command is the function, or the Typer group, that has its module's name.
COMMANDS = (
    "serve",
    "demo",
    "bot",
    "verify",
    "replay",
    "solve",
    "odds",
    "audit",
    "repair",
    "rebuild",
    "players",
    "invite",
    "moderators",
    "keys",
    "export",
    "import",
)
# The others need a server's parts, which need Unix.
_ON_WINDOWS = ("bot", "verify", "replay", "solve", "odds")


def main() -> None:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_samedeal)
    # Only the command that was asked for is imported, so that each starts quickly.
    asked = [name for name in COMMANDS if sys.argv[1:2] == [name]]
    available = _ON_WINDOWS if sys.platform == "win32" else COMMANDS
    if asked and asked[0] not in available:
        say(f"samedeal: {asked[0]} needs Linux or macOS. On Windows, run it in WSL.")
        sys.exit(COULD_NOT_RUN)
    for name in asked or available:
        module = f"{name}_" if iskeyword(name) else name
        command = getattr(import_module(f"{__name__}.{module}"), module)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    app(prog_name="samedeal")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"samedeal {version('samedeal')}")
        raise typer.Exit


def _samedeal(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Race your friends at solitaire on one identical deal."""
