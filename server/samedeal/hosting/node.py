"""One server process."""

import asyncio
import resource
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_network

import uvicorn
import uvloop
from websockets import http11

from samedeal.features.registry import FEATURES
from samedeal.hosting.lifespan import open_services, run_in_background
from samedeal.hosting.log_output import configure_logs
from samedeal.hosting.memory import configure_collector
from samedeal.infra.pacer import Pacer
from samedeal.protocol.limits import HEADER_BYTES
from samedeal.web.app import create_app
from samedeal.web.config import Config
from samedeal.web.paced_http import PacedHttpProtocol
from samedeal.web.rendering import compile_templates
from samedeal.web.services import Services
from samedeal.web.transport import DEAD_PEER_S, HandshakeProtocol

BACKLOG = 4096

_GRACE_S = 1
_MOST_FILES = 2**20


def stop_signals() -> list[signal.Signals]:
    """SIGHUP is left out if it is ignored, as it is under `nohup`."""
    ignores_hangup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([] if ignores_hangup else [signal.SIGHUP])]


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server(
        (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both
    )
    # Each connection inherits this time-out, which closes it if its peer neither reads nor closes.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, DEAD_PEER_S * 1000)
    return listener


def run_node(config: Config, listener: socket.socket, on_ready: Callable[[], object]) -> None:
    """Serves until a signal. Raises `Unavailable` if Redis does not answer at the start."""
    configure_logs(config.json_logs)
    _allow_many_sockets()
    # websockets parses a handshake again, and by default refuses more than 8 KB of cookies.
    http11.MAX_LINE_LENGTH = HEADER_BYTES
    uvloop.run(_serve(config, listener, on_ready))


async def _serve(config: Config, listener: socket.socket, on_ready: Callable[[], object]) -> None:
    async with open_services(config) as services, run_in_background(services):
        settings = uvicorn.Config(
            create_app(services, FEATURES),
            http=partial(PacedHttpProtocol, Pacer(services.store.database)),  # type: ignore[arg-type]
            ws=HandshakeProtocol,
            ws_per_message_deflate=False,
            ws_ping_interval=None,
            lifespan="off",
            backlog=BACKLOG,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(config.trusted_proxies),
            forwarded_allow_ips=_with_mapped_forms(config.trusted_proxies),
            timeout_graceful_shutdown=_GRACE_S,
        )
        await _Server(settings, services, on_ready).serve([listener])


def _with_mapped_forms(proxies: str) -> list[str]:
    """A socket that listens on `::` sees the IPv4 peer 10.0.0.1 as `::ffff:10.0.0.1`."""
    networks = [ip_network(each) for each in proxies.split(",") if each]
    ipv4 = [each for each in networks if each.version == 4]
    mapped = [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in ipv4]
    return [*map(str, networks), *mapped]


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, services: Services, on_ready: Callable[[], object]
    ) -> None:
        super().__init__(config)
        self._services = services
        self._on_ready = on_ready

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again at the end, before Redis has been stopped."""
        for each in stop_signals():
            asyncio.get_running_loop().add_signal_handler(each, self._stop)
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        compile_templates()
        await super().startup(sockets)
        configure_collector()
        self._on_ready()

    def _stop(self) -> None:
        self._services.stopping.set()
        self.should_exit = True


def _allow_many_sockets() -> None:
    _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (_MOST_FILES if ceiling == resource.RLIM_INFINITY else ceiling, 10_240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
            return
