"""Ascon-AEAD128 and Ascon-CXOF128, as in NIST SP 800-232.

PyPI's `ascon` 0.0.9 is the earlier Ascon v1.2, which gives other bytes. This module is written to be
read: Python's integers make it slow, and its timing may depend on the key.
"""

import hmac
import struct

TAG_SIZE = 16
_RATE = 16
_MASK = (1 << 64) - 1
_AEAD_IV = 0x00001000808C0001
_CXOF_IV = 0x0000080000CC0004
_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))


def _rotate(word: int, bits: int) -> int:
    return (word >> bits | word << (64 - bits)) & _MASK


def _permute(state: bytearray, rounds: int) -> None:
    x = list(struct.unpack("<5Q", state))
    for step in range(12 - rounds, 12):
        x[2] ^= 0xF0 - 0x0F * step

        x[0] ^= x[4]
        x[4] ^= x[3]
        x[2] ^= x[1]
        x = [x[i] ^ (~x[(i + 1) % 5] & x[(i + 2) % 5]) for i in range(5)]
        x[1] ^= x[0]
        x[0] ^= x[4]
        x[3] ^= x[2]
        x[2] ^= _MASK

        x = [word ^ _rotate(word, a) ^ _rotate(word, b) for word, (a, b) in zip(x, _ROTATIONS, strict=True)]
    struct.pack_into("<5Q", state, 0, *x)


def _xor(state: bytearray, data: bytes, offset: int = 0) -> None:
    for index, byte in enumerate(data, offset):
        state[index] ^= byte


def _absorb(state: bytearray, data: bytes, rate: int, rounds: int) -> None:
    padded = data + b"\x01"
    for start in range(0, len(padded), rate):
        _xor(state, padded[start : start + rate])
        _permute(state, rounds)


def cxof128(message: bytes, customization: bytes, size: int) -> bytes:
    state = bytearray(struct.pack("<Q32x", _CXOF_IV))
    _permute(state, 12)
    _absorb(state, struct.pack("<Q", 8 * len(customization)) + customization, 8, 12)
    _absorb(state, message, 8, 12)
    output = state[:8]
    while len(output) < size:
        _permute(state, 12)
        output += state[:8]
    return bytes(output[:size])


def _duplex(key: bytes, nonce: bytes, associated: bytes, text: bytes, decrypts: bool) -> tuple[bytes, bytes]:
    """Returns the encrypted or decrypted text, and the tag."""
    state = bytearray(struct.pack("<Q", _AEAD_IV) + key + nonce)
    _permute(state, 12)
    _xor(state, key, 24)
    if associated:
        _absorb(state, associated, _RATE, 8)
    state[39] ^= 0x80

    output = bytearray()
    for index, byte in enumerate(text):
        position = index % _RATE
        output.append(state[position] ^ byte)
        state[position] = byte if decrypts else output[-1]
        if position == _RATE - 1:
            _permute(state, 8)
    state[len(text) % _RATE] ^= 0x01

    _xor(state, key, 16)
    _permute(state, 12)
    _xor(state, key, 24)
    return bytes(output), bytes(state[24:])


def encrypt(key: bytes, nonce: bytes, associated: bytes, plaintext: bytes) -> bytes:
    """Returns the ciphertext, followed by the tag."""
    return b"".join(_duplex(key, nonce, associated, plaintext, decrypts=False))


def decrypt(key: bytes, nonce: bytes, associated: bytes, sealed: bytes) -> bytes | None:
    """Returns None when the tag does not verify."""
    plaintext, tag = _duplex(key, nonce, associated, sealed[:-TAG_SIZE], decrypts=True)
    return plaintext if hmac.compare_digest(tag, sealed[-TAG_SIZE:]) else None
