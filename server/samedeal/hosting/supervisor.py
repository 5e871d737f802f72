"""Several server processes on one port. One that dies is replaced."""

import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import structlog
from prometheus_client.multiprocess import mark_process_dead

from samedeal.hosting.log_output import configure_logs
from samedeal.hosting.node import run_node, stop_signals
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.workers import when_parent_ends
from samedeal.web.config import Config
from samedeal.web.probes import SHARED_METRICS

_CHECK_EVERY_S = 0.25
_STOP_S = 5

log = structlog.get_logger()


def supervise(
    config: Config, listener: socket.socket, count: int, on_ready: Callable[[], object]
) -> None:
    configure_logs(config.json_logs)
    stopping = threading.Event()
    for each in stop_signals():
        signal.signal(each, lambda *_: stopping.set())
    context = multiprocessing.get_context("spawn")
    heard, ready = context.Pipe(duplex=False)

    def start() -> BaseProcess:
        process = context.Process(target=_run_child, args=(config, listener, ready))
        process.start()
        return process

    with tempfile.TemporaryDirectory(prefix="samedeal-metrics-") as shared_metrics:
        os.environ[SHARED_METRICS] = shared_metrics
        processes, started = [start() for _ in range(count)], 0
        while not stopping.is_set():
            if heard.poll(_CHECK_EVERY_S):
                started += heard.recv()
                if started == count:
                    on_ready()
            for place, process in enumerate(processes):
                if not (process.is_alive() or stopping.is_set()):
                    log.warning("worker_died", pid=process.pid, status=process.exitcode)
                    mark_process_dead(process.pid)  # type: ignore[no-untyped-call]
                    processes[place] = start()
        # While this process listens, clients would queue here and not move to another node.
        listener.close()
        _stop_all(processes)


def _run_child(config: Config, listener: socket.socket, ready: Connection) -> None:
    when_parent_ends(lambda: os.kill(os.getpid(), signal.SIGTERM))
    try:
        run_node(config, listener, lambda: ready.send(1))
    except Unavailable as trouble:
        log.warning("redis_lost", cause=trouble.cause)


def _stop_all(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(_STOP_S)
        process.kill()
