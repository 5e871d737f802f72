"""The real nginx on loopback, with the sample that operators get."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.faults.certificates import write_certificate
from tests.support.servers import wait_until_listening

SAMPLE = Path(__file__).parents[2] / "deploy" / "nginx.conf"

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def run_nginx(folder, port, server, path="", strip=False):
    """Yields its certificate. It changes in the sample only what an operator would."""
    certificate, key = write_certificate(folder)
    site = SAMPLE.read_text()
    for old, new in {
        "127.0.0.1:8000": f"127.0.0.1:{server.port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen [::]:443 ssl;": "",
        "/etc/letsencrypt/live/cards.example.org/fullchain.pem": str(certificate),
        "/etc/letsencrypt/live/cards.example.org/privkey.pem": str(key),
        "location / {": f"location {path}/ {{",
        "http://samedeal;": "http://samedeal/;" if strip else "http://samedeal;",
    }.items():
        assert old in site
        site = site.replace(old, new)
    temporary = "".join(f"{each}_temp_path {each};" for each in _TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {temporary}\n{site}}}"
    )

    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until_listening(process, port, "nginx")
            yield certificate
        finally:
            process.kill()
