"""Where tokens are kept. Each stands for a device, and only its hash is stored."""

from hashlib import sha256

# The player of each token's hash.
TOKENS = "sd:{players}:tokens"
# "ADDED USED LABEL" for each device's id. A token of the first release has none until it is used.
DEVICES = "sd:{players}:devices"
# A device's id is the start of its token's hash.
DEVICE_ID_LENGTH = 16
UNKNOWN_DEVICE = "Unknown device"


def tokens_of(player_id: str) -> str:
    return f"{TOKENS}:{player_id}"


def link_of(player_id: str) -> str:
    return f"sd:{{players}}:link:{player_id}"


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def overlay_hash(key: str) -> str:
    """No text in UTF-8 holds this first byte, so an overlay's key never passes for a token."""
    return sha256(b"\xff" + key.encode(errors="replace")).hexdigest()


def device_id(hashed_token: str) -> str:
    return hashed_token[:DEVICE_ID_LENGTH]
