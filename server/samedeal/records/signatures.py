"""Ed25519 signatures over JSON. A secret key is its 32 bytes, and a public key is hex."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from samedeal.protocol.records import Signature
from samedeal.records.canonical import canonical

SECRET_BYTES = 32


def public_key(secret: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw().hex()


def sign(content: dict[str, object], secret: bytes) -> Signature:
    return sign_bytes(canonical(content), secret)


def sign_bytes(signed: bytes, secret: bytes) -> Signature:
    value = Ed25519PrivateKey.from_private_bytes(secret).sign(signed)
    return Signature(public_key(secret), value.hex())


def signed_bytes(document: dict[str, object]) -> bytes:
    """What its signature covers. Empty for a document that nobody can have signed."""
    try:
        return canonical({key: value for key, value in document.items() if key != "signature"})
    except ValueError:
        return b""


def matches(signature: Signature, signed: bytes) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature.key))
        key.verify(bytes.fromhex(signature.value), signed)
    except (InvalidSignature, ValueError):
        return False
    return bool(signed)
