"""Runs `samedeal` in a fork of a process that has done its imports, which are most of a start.

A fork is a real process, with its own id, signals, environment, output and exit status.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import connection
from pathlib import Path

from samedeal.cli import main

FORK_SERVER = multiprocessing.get_context("forkserver")
FORK_SERVER.set_forkserver_preload(["tests.support.preloaded"])

# An exit status comes through a pipe, so of two threads that ask at once only one would get it.
_one_asker = threading.Lock()


class Fork:
    """As much of `subprocess.Popen` as the tests use. `stdout` and `stderr` are open files."""

    def __init__(self, arguments, *, stdout, stderr, env, cwd):
        self.args = arguments
        job = (arguments, stdout.name, stderr.name, env, cwd)
        # As a daemon it ends with the tests, even if its own test failed to stop it.
        self._process = FORK_SERVER.Process(target=_run, args=job, daemon=True)
        with _one_asker:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _one_asker:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        if not connection.wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, stdout, stderr, environment, folder):
    multiprocessing.current_process().daemon = False  # Or it could start no workers.
    for descriptor, path in ((1, stdout), (2, stderr)):
        with Path(path).open("ab") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["samedeal", *arguments]
    main()
