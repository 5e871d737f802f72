"""Ed25519 signatures over JSON. A secret key is its 32 bytes, and a public key is hex."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from samedeal.protocol.records import Signature
from samedeal.records.canonical import canonical

SECRET_BYTES = 32


def public_key(secret: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw().hex()


def sign(content: dict[str, object], secret: bytes) -> Signature:
    value = Ed25519PrivateKey.from_private_bytes(secret).sign(canonical(content))
    return Signature(public_key(secret), value.hex())


def matches(signature: Signature, content: dict[str, object]) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature.key))
        key.verify(bytes.fromhex(signature.value), canonical(content))
    except (InvalidSignature, ValueError):
        return False
    return True
