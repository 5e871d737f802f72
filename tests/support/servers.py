"""Real servers and real Redis, as processes on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil
import redis

from samedeal.hosting.private_redis import private_url
from tests.support.forks import Fork
from tests.support.stocks import fill_stocks

SAMEDEAL = (sys.executable, "-m", "samedeal")
PATIENCE_S = 60


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what):
    give_up_at = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < give_up_at, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


def wait_until_listening(process, port, what):
    def listens():
        assert process.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    wait_for(listens, f"{what} to start")


def clean_environment(**extra):
    return {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL_")} | extra


def launch(command, *, env, **options):
    """A fork, unless a benchmark asks or the interpreter itself must start in another way."""
    program, arguments = tuple(command[: len(SAMEDEAL)]), command[len(SAMEDEAL) :]
    is_usual = all(os.environ.get(k) == v for k, v in env.items() if k.startswith("PYTHON"))
    if program == SAMEDEAL and is_usual and "PYTEST_VERSION" in os.environ:
        return Fork(arguments, env=env, **options)
    return subprocess.Popen(command, env=env, **options)


def samedeal(*arguments, stdin=None, **environment):
    """Run a command to its end."""
    command, env = [*SAMEDEAL, *map(str, arguments)], clean_environment(**environment)
    if stdin is not None:
        options = {"capture_output": True, "text": True, "timeout": PATIENCE_S * 2}
        return subprocess.run(command, input=stdin, env=env, **options)
    with NamedTemporaryFile("a") as stdout, NamedTemporaryFile("a") as stderr:
        process = launch(command, stdout=stdout, stderr=stderr, env=env, cwd=Path.cwd())
        try:
            status = process.wait(PATIENCE_S * 2)
        finally:
            process.kill()
        outputs = (Path(each.name).read_text() for each in (stdout, stderr))
        return subprocess.CompletedProcess(command, status, *outputs)


class Server:
    """`samedeal serve`, on a private Redis in `folder` unless given a URL. A context manager."""

    def __init__(
        self,
        folder,
        *flags,
        redis_url=None,
        rate_limits=False,
        deal_pool=0,
        command=SAMEDEAL,
        env=(),
        may_fork=True,
    ):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.storage = ["--redis-url", redis_url] if redis_url else ["--data-dir", self.data_dir]
        self._redis_url = redis_url
        self._command = [*command, "serve", *self.storage, *flags]
        self._command += [] if deal_pool is None else ["--deal-pool", deal_pool]
        self._command += [] if rate_limits else ["--no-rate-limits"]
        self._environment = clean_environment(**dict(env))
        self._log = self.folder / "server.log"
        self._launch = launch if may_fork else subprocess.Popen
        self._orphans = []
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        return self._log.read_text()

    def start(self):
        """Started again, it has the same port and data."""
        with self._log.open("a") as log:
            earlier = len(self.output)
            self.process = self._launch(
                [*map(str, self._command), "--port", str(self.port)],
                stdout=log,
                stderr=log,
                env=self._environment,
                cwd=self.folder,
            )

        def port():
            assert self.process.poll() is None, self.output
            return re.search(r"running at http://\S+:(\d+)\n", self.output[earlier:])

        self.port = int(wait_for(port, "the server to start")[1])
        return self

    def stocked(self):
        """Give the running server deals of every kind, so that it never searches for one."""
        fill_stocks(self._redis_url or private_url(self.data_dir))
        return self

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self, children=True):
        """kill -9, by default of its private Redis and its workers too."""
        self._orphans += self.children()
        self.process.kill()
        self.process.wait()
        if children:
            self._kill_orphans()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_S)

    def __enter__(self):
        return self.start()

    def __exit__(self, kind, *_):
        try:
            self.stop()
        except subprocess.TimeoutExpired:
            self.kill()
            raise
        finally:
            self._kill_orphans()
        assert kind or "Traceback" not in self.output, self.output

    def _kill_orphans(self):
        for orphan in self._orphans:
            with suppress(psutil.NoSuchProcess):
                orphan.kill()
        wait_for(lambda: not any(map(is_alive, self._orphans)), "killed processes to end")
        self._orphans.clear()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class RedisServer:
    """Durable, on a TCP port; `settings` are further arguments. A context manager."""

    def __init__(self, folder, *settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._settings = settings
        self.process = None

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        where = ["--bind", "127.0.0.1", "--port", self.port, "--dir", self.folder]
        durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        durable += ["--aof-load-truncated", "no"]
        command = [program, *where, *durable, "--logfile", "redis.log", *self._settings]
        self.process = subprocess.Popen([str(word) for word in command])
        wait_for(self._answers, "Redis to start")
        return self

    def command(self, *words):
        once = redis.retry.Retry(redis.backoff.NoBackoff(), 0)
        with redis.Redis("127.0.0.1", self.port, retry=once, protocol=2) as client:
            return client.execute_command(*words)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stall(self, stalled=True):
        self.process.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()
        try:
            return self.command("PING")
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False
