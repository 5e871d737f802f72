"""How a command reaches an installation's Redis."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import typer
from platformdirs import user_data_path

from samedeal.cli.console import fail, say
from samedeal.hosting import aof
from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import FolderInUse, RedisProblem, private_redis, private_url
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.url import BadUrl, read_url
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal

Result = TypeVar("Result")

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


def data_folder(data_dir: Path | None) -> Path:
    return (data_dir or user_data_path("samedeal")).expanduser()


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
    create: bool = False,
) -> Result:
    """Run a job on an installation, live or not. Only with `create` may its folder be new."""

    async def run(url: str) -> Result:
        async with open_installation(url) as store:
            return await job(store)

    folder = data_folder(data_dir)
    if not (redis_url or create or (folder / aof.FOLDER_NAME).is_dir()):
        fail(f"There is no Samedeal data in {folder}. Give --data-dir or --redis-url.")
    try:
        with redis_at(folder, redis_url, share=True) as url:
            return asyncio.run(run(url))
    except Refusal as refusal:
        fail(refusal.message)
