"""How a command reaches an installation's Redis."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import structlog
import typer
from platformdirs import user_data_path

from samedeal.cli.console import fail, say
from samedeal.hosting import aof
from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import FolderInUse, RedisProblem, private_redis, private_url
from samedeal.infra.archive.places import place_at
from samedeal.infra.archive.problems import ArchiveProblem, BadArchiveUrl
from samedeal.infra.redis import health
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.url import BadUrl, read_url
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal

Result = TypeVar("Result")
_Command: TypeAlias = Callable[..., None]

DataDirOption: TypeAlias = Annotated[
    Path | None,
    typer.Option(
        envvar="SAMEDEAL_DATA_DIR",
        help="Where the private Redis keeps its files.",
        show_default="your user data folder",
    ),
]
RedisUrlOption: TypeAlias = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_REDIS_URL", help="A Redis to use in place of a private one."),
]
ArchiveOption: TypeAlias = Annotated[
    str | None,
    typer.Option(
        envvar="SAMEDEAL_ARCHIVE",
        help="The folder or s3:// address that holds old races.",
        show_default="in the data folder; none with --redis-url",
    ),
]
ReplicasOption: TypeAlias = Annotated[
    int | None,
    typer.Option(
        "--redis-replicas",
        envvar="SAMEDEAL_REDIS_REPLICAS",
        min=0,
        help="Replicas that must have a change before it counts.",
        show_default="all that are connected",
    ),
]


def data_folder(data_dir: Path | None) -> Path:
    return (data_dir or user_data_path("samedeal")).expanduser()


def archive_at(data_dir: Path | None, redis_url: str | None, archive: str | None) -> str | None:
    """Ends the command if the archive's address cannot work."""
    if not archive:
        return None if redis_url else str(data_folder(data_dir).absolute() / "archive")
    try:
        place_at(archive).close()
    except BadArchiveUrl as problem:
        fail(str(problem))
    return archive


@contextmanager
def redis_at(data_dir: Path | None, redis_url: str | None, share: bool) -> Iterator[str]:
    """Yields a URL. To `share` is to use the private Redis of a server that is running."""
    folder = data_folder(data_dir)
    url = redis_url or ""
    try:
        with ExitStack() as stack:
            try:
                url = url or stack.enter_context(private_redis(folder, say, serving=not share))
            except FolderInUse:
                if not share:
                    raise
                url = private_url(folder)
            yield url
    except (RedisProblem, BadUrl) as problem:
        fail(str(problem))
    except Unavailable as trouble:
        fail(f"Cannot use Redis at {read_url(url)}. {trouble.cause}")


def with_store(
    data_dir: Path | None,
    redis_url: str | None,
    job: Callable[[Store], Awaitable[Result]],
    *,
    replicas: int | None,
    create: bool = False,
    archive: str | None = None,
) -> Result:
    """Run a job on an installation, live or not. Only with `create` may its folder be new.

    Its writes wait for `replicas`, where None means all. A job that only reads gives 0.
    """

    async def run(url: str) -> Result:
        awaited = await _connected_replicas(url) if replicas is None else replicas
        async with open_installation(url, awaited, archive) as store:
            if awaited:
                # So that a replica that is away stops the job before it has changed anything.
                await health.check_writable(store.database)
            return await job(store)

    # By default, logs would go to standard output and spoil --json.
    structlog.configure(logger_factory=lambda *_: structlog.PrintLogger(sys.stderr))
    folder, archive = data_folder(data_dir), archive_at(data_dir, redis_url, archive)
    if not (redis_url or create or (folder / aof.FOLDER_NAME).is_dir()):
        fail(f"There is no Samedeal data in {folder}. Give --data-dir or --redis-url.")
    try:
        with redis_at(folder, redis_url, share=True) as url:
            return asyncio.run(run(url))
    except ArchiveProblem as problem:
        fail(problem.cause)
    except Refusal as refusal:
        fail(refusal.message)


def store_command(
    *, writes: bool, reads_logs: bool = False
) -> Callable[[Callable[..., Awaitable[None]]], _Command]:
    """Makes a command of a job whose first parameter is the store, and adds the store's options."""

    def decorate(job: Callable[..., Awaitable[None]]) -> _Command:
        def command(
            data_dir: DataDirOption = None,
            redis_url: RedisUrlOption = None,
            archive: ArchiveOption = None,
            replicas: ReplicasOption = None if writes else 0,
            **arguments: object,
        ) -> None:
            with_store(
                data_dir, redis_url, partial(job, **arguments), replicas=replicas, archive=archive
            )

        _store, *own = signature(job).parameters.values()
        *added, archive, replicas, _arguments = signature(command).parameters.values()
        added += [archive] * reads_logs + [replicas] * writes
        # Typer makes a command's options from its signature.
        vars(command)["__signature__"] = Signature([*own, *added])
        return wraps(job)(command)

    return decorate


async def _connected_replicas(url: str) -> int:
    async with open_installation(url) as store:
        return min(await health.replica_counts(store.database))
