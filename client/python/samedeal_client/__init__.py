"""An asyncio client for Samedeal servers. The names in `__all__` are public."""

from samedeal.rules import IllegalMove, Move, NotationError
from samedeal_client.chat import Chat
from samedeal_client.client import Client
from samedeal_client.errors import ClientError, Refused, Unreachable
from samedeal_client.following import Entrant, Follower
from samedeal_client.host import Host
from samedeal_client.organiser import Organiser
from samedeal_client.racing import Racer, Watcher

__all__ = [
    "Chat",
    "Client",
    "ClientError",
    "Entrant",
    "Follower",
    "Host",
    "IllegalMove",
    "Move",
    "NotationError",
    "Organiser",
    "Racer",
    "Refused",
    "Unreachable",
    "Watcher",
]
