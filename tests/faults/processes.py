"""Redis, Sentinel and server processes that come back on the same port."""

import os
import random
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from samedeal.cli.console import COULD_NOT_RUN
from tests.support.servers import PATIENCE_S, Server, wait_for

# With the characters that a URL must escape.
PASSWORD = "p@ss/w:rd?#%"

# Each of pytest's workers has ports of its own, or it could take one whose process is down.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
_LASTING_PORTS = range(10_000 + _WORKER, 32_000, _WORKERS)
_RESTARTS = 3
_taken = set()


def lasting_port():
    """Below those that the system hands out, so nothing takes it while its process is down."""
    while True:
        port = random.SystemRandom().choice(_LASTING_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _taken:
                _taken.add(port)
                return port


class Node(Server):
    """A server on a Redis that may be away for a moment."""

    def __init__(self, folder, redis_url, *flags, **options):
        super().__init__(folder, *flags, redis_url=redis_url, **options)
        self.port = lasting_port()

    def start(self):
        """A server that finds no Redis exits, and is started again as a service manager would."""
        for _ in range(_RESTARTS):
            try:
                return super().start()
            except AssertionError:
                if self.process.poll() != COULD_NOT_RUN:
                    raise
        return super().start()


class Member:
    """One Redis or Sentinel. With `tls`, a certificate and its key, it also wants `PASSWORD`."""

    def __init__(self, folder, settings, tls=None, flags=()):
        folder.mkdir(parents=True)
        self.port = lasting_port()
        self.process = None
        self._log, self._file, self._flags = folder / "redis.log", folder / "redis.conf", flags
        lines = ["bind 127.0.0.1", f'dir "{folder}"', "logfile redis.log", f"port {self.port}"]
        access = {"socket_timeout": PATIENCE_S, "protocol": 2, "decode_responses": True}
        if tls:
            lines[-1:] = ["port 0", f"tls-port {self.port}", "tls-auth-clients no"]
            lines += [f'tls-cert-file "{tls[0]}"', f'tls-key-file "{tls[1]}"']
            lines += [f'tls-ca-cert-file "{tls[0]}"', "tls-replication yes", "tls-cluster yes"]
            lines += [f'requirepass "{PASSWORD}"', f'masterauth "{PASSWORD}"']
            access |= {"ssl": True, "ssl_ca_certs": str(tls[0]), "password": PASSWORD}
        self._file.write_text("\n".join([*lines, *settings, ""]))
        # Faults and Sentinel both cut this connection, so it tries again.
        self._client = redis.Redis("127.0.0.1", self.port, retry=Retry(NoBackoff(), 3), **access)
        self._client.response_callbacks.clear()

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        self.process = subprocess.Popen([program, self._file, *self._flags])
        wait_for(self._answers, "Redis to start")
        return self

    def command(self, *words):
        """The reply as text, numbers and lists."""
        return self._client.execute_command(*words)

    def info(self, *command):
        lines = self.command(*command).splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def kill(self):
        self._client.close()
        if self.process:
            self.process.kill()
            self.process.wait()

    def stall(self, stalled=True):
        self.process.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    def _answers(self):
        assert self.process.poll() is None, self._log.read_text()
        with suppress(redis.ConnectionError):
            return self.command("PING")
        return False
