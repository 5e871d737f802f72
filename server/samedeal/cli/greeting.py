"""What `samedeal serve` prints once it is ready."""

import shlex
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from samedeal.web.config import Config


def greeting_for(config: Config, listening: tuple[str, int], data_dir: Path | None) -> str:
    lines = _addresses(*listening, is_public=bool(config.public_url))
    if config.public_url:
        lines.append(f"Visitors open it at {config.public_url}/")
    if config.members_only:
        command = ["samedeal", "invite", *(["--data-dir", str(data_dir)] if data_dir else [])]
        command += ["--public-url", config.public_url] if config.public_url else []
        lines.append(f"Only members get in. To make an invitation, run: {shlex.join(command)}")
    return "\n".join(lines)


def _addresses(host: str, port: int, is_public: bool) -> list[str]:
    address = ip_address(host)
    if address.is_unspecified:
        lines = [f"Samedeal is running at http://127.0.0.1:{port}"]
        if nearby := _network_address():
            lines.append(f"Phones on the same network can open http://{nearby}:{port}")
        return lines
    lines = [f"Samedeal is running at http://{f'[{host}]' if ':' in host else host}:{port}"]
    if address.is_loopback and not is_public:
        lines.append(
            "To let in phones on the same network, add --host 0.0.0.0 (make run HOST=0.0.0.0)"
        )
    return lines


def _network_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system choose an interface."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return None
