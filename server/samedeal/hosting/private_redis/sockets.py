"""The private Redis's Unix socket, and what answers on it while Redis is down."""

import os
import socket
import socketserver
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from samedeal.hosting.private_redis.problems import RedisProblem
from samedeal.infra.redis.topology import STOPPED

_LONGEST_SOCKET_PATH = 100
_REQUEST_S = 1
_POLL_S = 0.1


def socket_path(folder: Path) -> Path:
    """In the data folder, unless that is too deep for the name of a socket."""
    path = folder / "redis.sock"
    if len(bytes(path)) <= _LONGEST_SOCKET_PATH:
        return path
    shallow = Path("/tmp" if Path("/tmp").is_dir() else tempfile.gettempdir())
    shallow /= f"samedeal-{sha256(bytes(folder)).hexdigest()[:16]}"
    shallow.mkdir(mode=0o700, exist_ok=True)
    if shallow.is_symlink() or shallow.stat().st_uid != os.getuid():
        raise RedisProblem(f"{shallow} belongs to somebody else. Choose a shorter --data-dir.")
    return shallow / "redis.sock"


def starting_socket_path(folder: Path) -> Path:
    """Where Redis listens until it is ready for clients. The socket is then renamed."""
    return socket_path(folder).with_suffix(".new")


class OutageResponder(socketserver.ThreadingUnixStreamServer):
    """Answers every client with an error reply that says why Redis is down.

    That way the cause reaches every worker and command, even when no file can be written.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, path: Path, summary: str) -> None:
        super().__init__(str(path), socketserver.BaseRequestHandler, bind_and_activate=False)
        self.summary = summary

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with suppress(OSError):
            request.settimeout(_REQUEST_S)
            request.recv(1024)
            request.sendall(f"-{STOPPED}The private Redis has stopped. {self.summary}\r\n".encode())


@contextmanager
def announce_outage(path: Path, summary: str) -> Iterator[OutageResponder]:
    with OutageResponder(path, summary) as responder:
        try:
            path.unlink(missing_ok=True)
            responder.server_bind()
        except OSError:
            # With no room even for a socket, only the log names the cause.
            yield responder
            return
        responder.server_activate()
        threading.Thread(target=responder.serve_forever, args=[_POLL_S], daemon=True).start()
        try:
            yield responder
        finally:
            responder.shutdown()
