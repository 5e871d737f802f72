"""Garage, a real S3-compatible server, as a process on loopback."""

import secrets
import shutil
import subprocess
from pathlib import Path

from obstore.store import S3Store

from tests.faults.processes import lasting_port
from tests.support.servers import PATIENCE_S, wait_for

GARAGE = shutil.which("garage") or shutil.which(Path(__file__).parents[2] / ".tools/bin/garage")
MISSING = "Garage is not installed. It is conda-forge's package garage."
BUCKET, REGION = "races", "garage"

_SETTINGS = """
metadata_dir = "{folder}/metadata"
data_dir = "{folder}/data"
db_engine = "sqlite"
replication_factor = 1
rpc_bind_addr = "127.0.0.1:{rpc_port}"
rpc_public_addr = "127.0.0.1:{rpc_port}"
rpc_secret = "{secret}"

[s3_api]
s3_region = "{region}"
api_bind_addr = "127.0.0.1:{port}"
"""


class Garage:
    """With one bucket and its keys. A context manager."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.port = lasting_port()
        self.key_id, self.secret = "GK" + secrets.token_hex(12), secrets.token_hex(32)
        self.process = None
        self._log, file = folder / "garage.log", folder / "garage.toml"
        self._command = [GARAGE, "-c", file]
        ports = {"port": self.port, "rpc_port": lasting_port()}
        secret = secrets.token_hex(32)
        file.write_text(_SETTINGS.format(folder=folder, secret=secret, region=REGION, **ports))

    def environment(self, port=None):
        """It names the endpoint and the keys, so a client asks no other host for anything."""
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port or self.port}",
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{port or self.port}",
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": self.key_id,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "NO_PROXY": "127.0.0.1",
        }

    def files(self, prefix=None):
        return S3Store(
            BUCKET,
            prefix=prefix,
            endpoint=f"http://127.0.0.1:{self.port}",
            region=REGION,
            access_key_id=self.key_id,
            secret_access_key=self.secret,
            client_options={"allow_http": True},
        )

    def fill(self, full=True):
        self._run("bucket", "set-quotas", BUCKET, "--max-size", "1" if full else "none")

    def start(self):
        with self._log.open("a") as log:
            earlier = len(self._log.read_text())
            self.process = subprocess.Popen([*self._command, "server"], stdout=log, stderr=log)

        def listening():
            assert self.process.poll() is None, self._log.read_text()
            output = self._log.read_text()[earlier:]
            return "S3 API server listening" in output and "Listening on" in output

        wait_for(listening, "Garage to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        try:
            self.start()
            node = self._run("node", "id", "--quiet").partition("@")[0]
            self._run("layout", "assign", "--zone", "here", "--capacity", "1G", node)
            self._run("layout", "apply", "--version", "1")
            self._run("bucket", "create", BUCKET)
            self._run("key", "import", "--yes", self.key_id, self.secret)
            self._run("bucket", "allow", "--read", "--write", BUCKET, "--key", self.key_id)
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def _run(self, *words):
        done = subprocess.run(
            [*self._command, *words], capture_output=True, text=True, timeout=PATIENCE_S
        )
        assert done.returncode == 0, done.stderr
        return done.stdout
