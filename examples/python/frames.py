"""Seals and opens frames. Nothing here reads a clock, draws randomness or touches the network."""

import struct
from collections import deque

import ascon
from bundle import Bundle

HELLO, WELCOME, CONFIRM, HINT, DATA = range(0x11, 0x16)
MAX_FRAME = 4096
MAX_MESSAGE = MAX_FRAME - 12 - ascon.TAG_SIZE
_UP, _DOWN = b"\x00", b"\x01"


class RefusedError(Exception):
    """The frame is forged, damaged, replayed or not meant for this session."""


def derive(label: str, material: bytes) -> bytes:
    return ascon.cxof128(material, f"twinseal/1/{label}".encode(), 16)


def _nonce(counter: int) -> bytes:
    return struct.pack(">8xI4x", counter)


def _seal(bundle: Bundle, key: bytes, header: bytes, plaintext: bytes = b"", counter: int = 0) -> bytes:
    return header + ascon.encrypt(key, _nonce(counter), bundle.handle + _UP + header, plaintext)


def _open(bundle: Bundle, key: bytes, frame: bytes, header_size: int, counter: int = 0) -> bytes:
    header, sealed = frame[:header_size], frame[header_size:]
    plaintext = ascon.decrypt(key, _nonce(counter), bundle.handle + _DOWN + header, sealed)
    if plaintext is None:
        raise RefusedError("the tag does not verify")
    return plaintext


def hello(bundle: Bundle, boot: bytes, challenge: bytes) -> bytes:
    header = struct.pack(">BIB", HELLO, bundle.key_version, 0) + boot + challenge
    return _seal(bundle, derive("hello", bundle.key + challenge), header)


class Session:
    """The keys and counters that one welcome begins."""

    def __init__(self, bundle: Bundle, boot: bytes, challenge: bytes, welcome: bytes) -> None:
        salt = welcome[1:17]
        plaintext = _open(bundle, derive("welcome", bundle.key + challenge + salt), welcome, 17)
        self._id, ticket, self._up_key, self._down_key = struct.unpack_from("7s8s16s16s", plaintext)
        self._bundle = bundle
        self._confirm_fields = struct.pack(">I", bundle.key_version) + boot + ticket + challenge
        self._recent_tags: deque[bytes] = deque(maxlen=4)
        self._requests: deque[tuple[int, int, bytes]] = deque(maxlen=64)
        """The counter, time and tag of each request for an ack that is still open."""
        self._highest_down = -1
        self.counter = 0
        """The counter of the next frame to be sealed."""

    def seal_confirm(self, profile: bytes) -> bytes:
        return self._seal_next(CONFIRM, self._confirm_fields, profile)

    def seal_data(self, message: bytes, asked_at: int | None = None) -> bytes:
        """Give `asked_at` for a message that asks for an ack."""
        frame = self._seal_next(DATA, b"", message)
        self._recent_tags.append(frame[-ascon.TAG_SIZE :])
        if asked_at is not None:
            self._requests.append((self.counter - 1, asked_at, frame[-ascon.TAG_SIZE :]))
        return frame

    def answered(self, counter: int) -> int | None:
        """Closes the requests up to `counter`, and returns when that one was sent, if it was open."""
        while self._requests and self._requests[0][0] <= counter:
            asked_with, asked_at, _ = self._requests.popleft()
            if asked_with == counter:
                return asked_at
        return None

    def open_data(self, frame: bytes) -> bytes:
        counter = int.from_bytes(frame[8:12])
        message = _open(self._bundle, self._down_key, frame, 12, counter)
        if counter <= self._highest_down:
            raise RefusedError("the counter is not new")
        self._highest_down = counter
        return message

    def check_hint(self, frame: bytes) -> None:
        salt, session, refused_tag = frame[5:21], frame[21:28], frame[28:44]
        recent = [*self._recent_tags, *(tag for _, _, tag in self._requests)]
        if session != self._id or refused_tag not in recent:
            raise RefusedError("the hint is not about a recent frame")
        _open(self._bundle, derive("hint", self._bundle.key + salt), frame, 44)

    def _seal_next(self, kind: int, fields: bytes, plaintext: bytes) -> bytes:
        header = struct.pack(">B7sI", kind, self._id, self.counter) + fields
        frame = _seal(self._bundle, self._up_key, header, plaintext, self.counter)
        self.counter += 1
        return frame
