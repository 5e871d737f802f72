"""The names of a log's keys. The part in braces keeps a partition on one node of a cluster."""

import re
import secrets
from hashlib import sha256
from zlib import crc32

PARTITIONS = range(64)

# Without the letters that are misread when a link is typed from another screen.
ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
ID_LENGTH = 12

_ID = re.compile(f"[{ID_ALPHABET}]{{{ID_LENGTH}}}")


def new_id() -> str:
    return "".join(secrets.choice(ID_ALPHABET) for _ in range(ID_LENGTH))


def derived_id(text: str) -> str:
    """The same for the same text, which it does not give away."""
    digest = sha256(text.encode()).digest()
    return "".join(ID_ALPHABET[byte % len(ID_ALPHABET)] for byte in digest[:ID_LENGTH])


def is_id(text: str) -> bool:
    """Text from a user goes into a key only after this check."""
    return _ID.fullmatch(text) is not None


def partition_key(partition: int, name: str) -> str:
    return f"sd:{{{partition}}}:{name}"


def archived_key(partition: int, kind: str) -> str:
    return partition_key(partition, f"archived-{kind}s")


def news_channel(partition: int, node: str) -> str:
    return partition_key(partition, f"news:{node}")


class LogKeys:
    """`reservation` names the node that may append next, and `successor` the log that follows.

    `archived` is a hash with the head of each log of this kind that has moved to the archive.
    """

    def __init__(self, aggregate: str, log_id: str) -> None:
        self.kind = aggregate
        self.id = log_id
        self.partition = crc32(log_id.encode()) % len(PARTITIONS)
        self.log = self.own(aggregate)
        self.head = self.own("head")
        self.archived = archived_key(self.partition, aggregate)
        self.viewers = self.own("viewers")
        self.reservation = self.own("turn")
        self.successor = self.own("rematch")
        self.channels = news_channel(self.partition, "")

    def own(self, name: str) -> str:
        """A key of this log alone."""
        return self.shared(f"{name}:{self.id}")

    def shared(self, name: str) -> str:
        """A key of this log's partition."""
        return partition_key(self.partition, name)


class RaceKeys(LogKeys):
    def __init__(self, race_id: str) -> None:
        super().__init__("race", race_id)
