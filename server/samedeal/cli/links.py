"""The site's address, and the links that commands print."""

from typing import Annotated, TypeAlias

import typer

from samedeal.cli.console import fail, say
from samedeal.hosting.public_url import read_public_url
from samedeal.web.wording import utc

PublicUrlOption: TypeAlias = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_PUBLIC_URL", help="The site's address, to print a whole link."),
]


def site_address(public_url: str | None) -> str:
    """What goes before a path to make a link. Nothing, if it is not known."""
    try:
        return read_public_url(public_url) if public_url else ""
    except ValueError as error:
        fail(f"--public-url: {error}")


def explain_link(about: str, origin: str) -> None:
    say(about)
    if not origin:
        say("Put the site's address before it, or give --public-url.")


def expiry(at: int) -> str:
    return utc(at, "%Y-%m-%d %H:%M UTC")
