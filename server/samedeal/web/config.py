"""What the operator chooses. `samedeal serve --help` describes each setting."""

from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from samedeal.rules.games import GAMES


class Config(Struct, frozen=True, kw_only=True):
    redis_url: str
    redis_replicas: int = 0
    archive: str | None = None
    archive_after_s: int = 7 * 24 * 60 * 60
    backup_dir: Path | None = None
    backups_kept: int = 14
    site_name: str = "Samedeal"
    members_only: bool = False
    cors_origins: tuple[str, ...] = ()
    rate_limits: bool = True
    chat: bool = True
    games: tuple[str, ...] = tuple(GAMES)
    trusted_proxies: str = ""
    public_url: str | None = None
    lobby_timeout_s: int = 3600
    deal_pool: int | None = None
    cookie_life_s: int | None = 400 * 24 * 60 * 60
    json_logs: bool = False

    @property
    def root(self) -> str:
        """The path that the site is served under, as in `/cards`, or nothing."""
        return urlsplit(self.public_url or "").path
