"""`samedeal serve`"""

import asyncio
import errno
import re
import signal
import socket
import sys
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from samedeal.cli.console import fail, say
from samedeal.cli.greeting import greeting_for
from samedeal.cli.links import site_address
from samedeal.cli.storage import ArchiveOption, DataDirOption, RedisUrlOption, archive_at, redis_at
from samedeal.hosting.backup.folder import BackupFolder
from samedeal.hosting.backup.restore import is_unfinished
from samedeal.hosting.node import listen, run_node
from samedeal.hosting.supervisor import supervise
from samedeal.infra.redis import health
from samedeal.live.store import open_store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import SITE_NAME_CHARACTERS
from samedeal.protocol.names import readable_name
from samedeal.rules.errors import quoted
from samedeal.rules.games import GAMES
from samedeal.web.config import Config
from samedeal.web.cors import read_origins

_DEFAULTS = Config(redis_url="")


def _flag(name: str, text: str, **options: Any) -> Any:
    variable = "SAMEDEAL_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, help=text, **options)


def serve(
    host: Annotated[str, _flag("host", "The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    port: Annotated[int, _flag("port", "The port; 0 for any free one.", min=0, max=65535)] = 8000,
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
    redis_replicas: Annotated[
        int, _flag("redis-replicas", "Replicas that must have a move before it counts.", min=0)
    ] = _DEFAULTS.redis_replicas,
    archive: ArchiveOption = None,
    archive_after: Annotated[
        int,
        _flag("archive-after", "Seconds that a finished race stays in Redis.", min=0, max=10**10),
    ] = _DEFAULTS.archive_after_s,
    backup_dir: Annotated[
        Path | None, _flag("backup-dir", "A folder in which to make a backup each day.")
    ] = None,
    backups_kept: Annotated[
        int, _flag("backups-kept", "How many of the daily backups to keep.", min=1, max=10_000)
    ] = _DEFAULTS.backups_kept,
    site_name: Annotated[str, _flag("site-name", "The name on every page.")] = _DEFAULTS.site_name,
    members_only: Annotated[
        bool, _flag("members-only", "Let in only those who have an invitation.")
    ] = False,
    cors_origins: Annotated[
        str, _flag("cors-origins", "Sites whose pages may read public data, or * for all.")
    ] = "",
    workers: Annotated[int, _flag("workers", "Server processes.", min=1, max=256)] = 1,
    no_rate_limits: Annotated[
        bool, _flag("no-rate-limits", "Lift the limits on speed, for load tests.")
    ] = False,
    no_chat: Annotated[bool, _flag("no-chat", "Turn chat off in every race.")] = False,
    games: Annotated[
        str | None, _flag("games", "The games to offer, as in martha,freecell.", show_default="all")
    ] = None,
    trusted_proxies: Annotated[
        str, _flag("trusted-proxies", "Addresses or networks whose X-Forwarded-* headers count.")
    ] = _DEFAULTS.trusted_proxies,
    public_url: Annotated[
        str | None, _flag("public-url", "The site's address behind a proxy, with any path.")
    ] = None,
    lobby_timeout: Annotated[
        int,
        _flag("lobby-timeout", "Seconds until an unstarted race is cancelled.", min=1, max=10**7),
    ] = _DEFAULTS.lobby_timeout_s,
    deal_pool: Annotated[
        int | None,
        _flag(
            "deal-pool",
            "Deals kept ready for each game and grade in use; 0 never searches ahead.",
            min=0,
            show_default="by demand",
        ),
    ] = _DEFAULTS.deal_pool,
    log_format: Annotated[
        Literal["text", "json"], _flag("log-format", "How logs are written.")
    ] = "text",
) -> None:
    """Run the server. Without --redis-url it starts and stops a private Redis."""
    public_url, trusted_proxies = site_address(public_url), _checked_proxies(trusted_proxies)
    offered = _DEFAULTS.games if games is None else checked_games(games)
    archive, site_name = archive_at(data_dir, redis_url, archive), _checked_site_name(site_name)
    backup_dir = backup_dir and _checked_backup_dir(backup_dir)
    readers = _checked_cors(cors_origins)
    # Stop a private Redis on SIGTERM, also before the server has set its own handler.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_port(host, port) as listener, redis_at(data_dir, redis_url, share=False) as url:
        config = Config(
            redis_url=url,
            redis_replicas=redis_replicas,
            archive=archive,
            archive_after_s=archive_after,
            backup_dir=backup_dir,
            backups_kept=backups_kept,
            site_name=site_name,
            members_only=members_only,
            cors_origins=readers,
            rate_limits=not no_rate_limits,
            chat=not no_chat,
            games=offered,
            trusted_proxies=trusted_proxies,
            public_url=public_url or None,
            lobby_timeout_s=lobby_timeout,
            deal_pool=deal_pool,
            json_logs=log_format == "json",
        )
        asyncio.run(_check_redis(config))
        greeting = greeting_for(config, listener.getsockname()[:2], data_dir)
        if workers == 1:
            run_node(config, listener, lambda: print(greeting, flush=True))
        else:
            supervise(config, listener, workers, lambda: print(greeting, flush=True))


def open_port(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            fail(f"Port {port} is in use. Stop what is using it, or choose another with --port.")
        fail(f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}")


async def _check_redis(config: Config) -> None:
    async with open_store(config.redis_url, config.redis_replicas) as store:
        if (found := await health.version(store.database)) < health.OLDEST_VERSION:
            fail(f"Redis {health.OLDEST_VERSION} or later is needed, and this is Redis {found}.")
        if await is_unfinished(store.database):
            fail("An import into this Redis has not finished. Run samedeal import again.")
        for weakness in await health.weaknesses(store.database):
            say(f"Warning: an acknowledged move could be lost. {weakness}")


def checked_games(text: str) -> tuple[str, ...]:
    """Ids or names, in any case and with anything between them: `Martha; klondike_3 FreeCell`."""
    spellings = {_words(each): game.id for game in GAMES.values() for each in (game.id, game.name)}
    chosen, choices = [], f"Choose from {', '.join(GAMES)}."
    for part in re.split(r"[,;:|/+\n]", text):
        words = _words(part)
        while words:
            # The longest first, so that "martha classic" is not read as Martha.
            starts = (words[:length] for length in range(len(words), 0, -1))
            if not (start := next(filter(spellings.__contains__, starts), None)):
                unknown = next(each for each in part.split() if words[0] in _words(each))
                fail(f"--games: There is no game {quoted(unknown)}. {choices}")
            chosen.append(spellings[start])
            words = words[len(start) :]
    if not chosen:
        fail(f"--games needs at least one game. {choices}")
    return tuple(chosen)


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text.lower())))


def _checked_backup_dir(path: Path) -> Path:
    folder = BackupFolder(path.expanduser().absolute())
    try:
        folder.prepare()
    except OSError as error:
        fail(f"--backup-dir: Cannot use {folder.path}: {error.strerror}.")
    return folder.path


def _checked_site_name(text: str) -> str:
    try:
        return readable_name(text, SITE_NAME_CHARACTERS)
    except Refusal as refusal:
        fail(f"--site-name: {refusal}")


def _checked_cors(text: str) -> tuple[str, ...]:
    try:
        return read_origins(text)
    except ValueError as error:
        fail(f"--cors-origins: {error}")


def _checked_proxies(proxies: str) -> str:
    try:
        return ",".join(str(ip_network(each)) for each in proxies.replace(",", " ").split())
    except ValueError as error:
        fail(f"--trusted-proxies takes addresses or networks with commas between them: {error}.")
