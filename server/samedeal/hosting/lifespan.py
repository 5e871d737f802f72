"""Opens a process's services, and keeps their background work running."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from typing import NoReturn

import structlog

from samedeal.features.registry import EXTENSIONS, FEATURES
from samedeal.features.results.recorder import ResultRecorder
from samedeal.hosting.backup.daily import DailyBackups
from samedeal.hosting.installation import open_installation
from samedeal.hosting.log_output import RedisErrors
from samedeal.hosting.memory import GarbageCollector
from samedeal.infra.workers import IdleWorkers, Workers
from samedeal.live.maintenance import Maintenance
from samedeal.web.config import Config
from samedeal.web.services import BackgroundService, Services
from samedeal.web.throttle import Throttle

log = structlog.get_logger()


@asynccontextmanager
async def open_services(config: Config) -> AsyncIterator[Services]:
    """No background work runs until `run_in_background`."""
    async with open_installation(config.redis_url, config.redis_replicas, config.archive) as store:
        store.database.on_error_reply = RedisErrors().note
        with closing(Workers()) as workers:
            services = Services(config, store, workers, EXTENSIONS)
            with closing(services[IdleWorkers]):
                async with aclosing(services.hub):
                    yield services


@asynccontextmanager
async def run_in_background(services: Services) -> AsyncIterator[None]:
    await services[ResultRecorder].prepare()
    kinds: list[type[BackgroundService]] = [Maintenance, Throttle, GarbageCollector]
    kinds += (kind for feature in FEATURES for kind in feature.background)
    if services.config.backup_dir:
        kinds.append(DailyBackups)
    tasks = [asyncio.create_task(_keep_running(services[kind])) for kind in kinds]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _keep_running(service: BackgroundService) -> NoReturn:
    """A fault in one service must not end it for good, nor take the races down with it."""
    while True:
        try:
            await service.run()
        except Exception:
            log.exception("duty_failed", duty=type(service).__name__)
        await asyncio.sleep(1)
