"""The archives that the harness's nodes share. Each is a context manager."""

import re
import socket
from contextlib import ExitStack, contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

from tests.support.garage import BUCKET, Garage

_REQUEST_LINE = re.compile(rb"(GET|PUT) /%b/(\w+)/\S+ HTTP/1\.1\r\n" % BUCKET.encode())


class Folder:
    def __init__(self, folder):
        self.url = folder / "archive"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def environment(self, _node):
        return {}

    def read(self, name):
        return (self.url / name).read_bytes()

    @contextmanager
    def away(self):
        """As when a disk is unmounted, which leaves an empty folder."""
        disk = self.url.rename(self.url.with_name("unmounted"))
        self.url.mkdir()
        yield
        self.url.rename(self.url.with_name(f"mount-point-{self.url.stat().st_mtime_ns}"))
        disk.rename(self.url)


class Bucket:
    """Garage. Each node reaches it through a proxy of its own, which calls `before_request`."""

    url = f"s3://{BUCKET}"

    def __init__(self, folder):
        self.garage = Garage(folder / "garage")
        self.before_request = _let_pass
        self._stack = ExitStack()

    def __enter__(self):
        self._stack.enter_context(self.garage)
        self._files = self.garage.files()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def environment(self, node):
        """`node` is its place among the servers."""
        proxy = self._stack.enter_context(ThreadingTCPServer(("127.0.0.1", 0), _Proxy))
        proxy.daemon_threads, proxy.bucket, proxy.node = True, self, node
        Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        self._stack.callback(proxy.shutdown)
        return self.garage.environment(proxy.server_address[1])

    def read(self, name):
        return bytes(self._files.get(name).bytes())

    @contextmanager
    def away(self):
        self.garage.kill()
        yield
        self.garage.start()

    @contextmanager
    def full(self):
        self.garage.fill()
        yield
        self.garage.fill(False)

    @contextmanager
    def intercepting(self, before_request):
        """It gets the node and a step such as `PUT races`, and the request waits for it."""
        self.before_request = before_request
        yield
        self.before_request = _let_pass


ARCHIVES = {"bucket": Bucket, "folder": Folder}


class _Proxy(BaseRequestHandler):
    def handle(self):
        bucket = self.server.bucket
        with suppress(OSError), socket.create_connection(("127.0.0.1", bucket.garage.port)) as far:
            for each in (far, self.request):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            Thread(target=self._answer, args=[far], daemon=True).start()
            while data := self.request.recv(65536):
                if line := _REQUEST_LINE.match(data):
                    bucket.before_request(self.server.node, b" ".join(line.groups()).decode())
                far.sendall(data)
            far.shutdown(socket.SHUT_RDWR)

    def _answer(self, far):
        with suppress(OSError):
            while data := far.recv(65536):
                self.request.sendall(data)
        with suppress(OSError):
            self.request.shutdown(socket.SHUT_RDWR)


def _let_pass(_node, _step):
    pass
