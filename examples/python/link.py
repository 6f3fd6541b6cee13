"""The device's end of the sealed link: the handshake, acknowledged readings and the server's requests."""

import contextlib
import hashlib
import logging
import random
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from typing import Protocol

import cbor2

import frames
from bundle import Bundle

Properties = dict[str, dict[str, object]]
"""Values by feature, then by property."""

LISTEN_MS = 3000
MAX_LISTEN_MS = 120_000
HEARTBEAT_MS = 60_000
RETRY_MS = 2000
MAX_RETRY_MS = 30_000
DRIFT_PPM = 500
MAX_PATCH = 4000
MAX_HELD = 10_000
WINDOW = 256
LAST_COUNT = 0xFFFFFF00

log = logging.getLogger(__name__)


class Up(IntEnum):
    READING = 0
    STATUS = 1
    DECLARATION = 2
    REPLY = 3
    DESIRED_RESULT = 4
    PROFILE = 7


class Down(IntEnum):
    ACK = 0
    COMMAND = 1
    DESIRED = 2
    DESCRIBE = 3


class Application(Protocol):
    declarations: list[dict[str, object]]

    def run_command(self, subject: str, payload: object) -> tuple[int, object]:
        """Returns a status, as in HTTP, and the reply's payload."""

    def take_desired(self, properties: Properties) -> Properties:
        """Returns a reason for each value that it did not take."""


@dataclass
class Reading:
    sequence: int
    taken_at: int
    patch: Properties
    sent_as: int | None = None
    """The counter of the frame that last carried it in this session."""


def now() -> int:
    """A deadline must pass while the computer is suspended, which Linux's monotonic clock leaves out."""
    if hasattr(time, "CLOCK_BOOTTIME"):
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000
    return time.monotonic_ns() // 1_000_000


class Link:
    """Call every method from one thread, and `tick` several times a second while MQTT is connected."""

    def __init__(self, bundle: Bundle, application: Application, publish: Callable[[bytes], object]) -> None:
        self._bundle, self._application, self._publish = bundle, application, publish
        self._boot = secrets.token_bytes(8)
        self._held: deque[Reading] = deque(maxlen=MAX_HELD)
        self._next_sequence = 0
        self._refused = 0
        self._hellos: deque[tuple[bytes, int]] = deque(maxlen=4)
        """The challenge and time of each hello that may still be answered."""
        self._listen = LISTEN_MS
        """How long an answer may take: twice a recent round trip."""
        self._session: frames.Session | None = None
        self._confirmed = False
        self._unanswered = self._owed_since = 0
        self._highest_command = self._highest_desired = 0
        self._last_reply: tuple[int, object] | None = None
        self._start_over()

    def report(self, patch: Properties) -> None:
        """Holds a reading until the server has it on disk. A full queue drops its oldest."""
        if len(cbor2.dumps(patch)) > MAX_PATCH:
            raise ValueError(f"A reading may have at most {MAX_PATCH} bytes")
        self._held.append(Reading(self._next_sequence, now(), patch))
        self._next_sequence += 1

    def connected(self) -> None:
        """MQTT has connected and subscribed, so whatever was waiting is due at once."""
        self._hello_wait, self._due = self._handshake_gap(), now()

    def tick(self) -> None:
        may_send = not self._greeting and self._confirmed and self._unanswered == 0
        if now() < self._due and not (may_send and self._unsent()):
            return
        if self._greeting or self._session is None:
            self._say_hello()
        elif self._is_unheard() or self._session.counter >= LAST_COUNT:
            self._start_over()
        else:
            self._ask(self._session)

    def receive(self, frame: bytes) -> None:
        kind = frame[0] if 0 < len(frame) <= frames.MAX_FRAME else None
        try:
            if kind == frames.WELCOME:
                self._take_welcome(frame)
            elif kind == frames.DATA and self._session:
                self._handle(self._session, cbor2.loads(self._session.open_data(frame)))
            elif kind == frames.HINT and self._session:
                self._session.check_hint(frame)
                if not self._greeting:
                    log.info("The server has forgotten the session")
                    self._start_over(delay=random.randrange(1000))
            else:
                raise frames.RefusedError("no such frame is expected")
        except frames.RefusedError as reason:
            self._refused += 1
            log.debug("Refused a frame: %s", reason)

    def _start_over(self, delay: int = 0) -> None:
        self._greeting, self._hello_wait, self._due = True, self._handshake_gap(), now() + delay

    def _handshake_gap(self) -> int:
        return max(RETRY_MS, self._listen // 8)

    def _is_unheard(self) -> bool:
        return self._unanswered >= 3 and (not self._confirmed or now() - self._owed_since >= 3 * self._listen)

    def _observe(self, round_trip: int) -> None:
        self._listen = min(max(LISTEN_MS, 2 * round_trip, self._listen * 3 // 4), MAX_LISTEN_MS)

    def _say_hello(self) -> None:
        challenge = secrets.token_bytes(16)
        self._hellos.append((challenge, now()))
        self._publish(frames.hello(self._bundle, self._boot, challenge))
        self._due = now() + round(self._hello_wait * random.uniform(0.75, 1))
        self._hello_wait = min(2 * self._hello_wait, MAX_RETRY_MS)

    def _take_welcome(self, frame: bytes) -> None:
        for challenge, sent_at in self._hellos:
            with contextlib.suppress(frames.RefusedError):
                session = frames.Session(self._bundle, self._boot, challenge, frame)
                self._observe(now() - sent_at)
                self._begin(session)
                return
        raise frames.RefusedError("the welcome answers no recent hello")

    def _begin(self, session: frames.Session) -> None:
        self._session = session
        self._hellos.clear()
        self._greeting = self._confirmed = False
        self._unanswered = self._highest_command = self._highest_desired = 0
        for reading in self._held:
            reading.sent_as = None
        self._ask(session)

    def _unsent(self) -> list[Reading]:
        return [reading for reading in islice(self._held, WINDOW) if reading.sent_as is None]

    def _ask(self, session: frames.Session) -> None:
        """Asks for an ack: with a confirm, with the last of the readings to send, or else with a status."""
        if self._unanswered == 0:
            self._owed_since = now()
        self._unanswered += 1
        self._due = now() + max(LISTEN_MS, self._listen // 3)
        floor = self._held[0].sequence if self._held else self._next_sequence
        if not self._confirmed:
            self._due = now() + (self._handshake_gap() if self._unanswered < 3 else self._listen)
            items = self._application.declarations
            digest = hashlib.sha256(cbor2.dumps(items)).digest()[:8]
            profile = [self._listen, HEARTBEAT_MS, 0, frames.MAX_MESSAGE, DRIFT_PPM, len(items), digest]
            self._publish(session.seal_confirm(cbor2.dumps([Up.PROFILE, now(), *profile])))
        elif readings := self._unsent():
            for reading in readings:
                reading.sent_as = session.counter
                listen = self._listen if reading is readings[-1] else 0
                held, age = reading.sequence - floor, now() - reading.taken_at
                self._send(session, Up.READING, listen, reading.sequence, held, age, reading.patch)
        else:
            self._send(session, Up.STATUS, self._listen, floor, HEARTBEAT_MS, self._refused)

    def _send(self, session: frames.Session, kind: Up, *items: object) -> None:
        asks = kind in (Up.READING, Up.STATUS) and items[0] != 0
        self._publish(session.seal_data(cbor2.dumps([kind, now(), *items]), now() if asks else None))

    def _handle(self, session: frames.Session, message: object) -> None:
        if not self._confirmed:
            # A later hello may be out, whose welcome must not replace a session that now stands.
            self._hellos.clear()
            self._confirmed, self._greeting, self._unanswered, self._due = (
                True,
                False,
                0,
                now() + self._listen,
            )
            log.info("Session open")
        match message:
            case [Down.ACK, int(counter), int(settled_below), *_]:
                if (asked_at := session.answered(counter)) is not None:
                    self._observe(now() - asked_at)
                self._settle(counter, settled_below)
            case [Down.COMMAND, int(number), int(deadline), str(subject), _, payload, *_]:
                if number > self._highest_command:
                    self._highest_command, self._last_reply = number, None
                    reply = (408, None) if now() >= deadline else self._run(subject, payload)
                    # A handler that keeps the link going may return into another command or session.
                    if session is not self._session or number != self._highest_command:
                        return
                    self._last_reply = reply
                if number == self._highest_command and self._last_reply:
                    self._send(session, Up.REPLY, number, *self._last_reply)
            case [Down.DESIRED, int(version), dict(properties), *_] if version >= self._highest_desired:
                self._highest_desired = version
                self._send(session, Up.DESIRED_RESULT, version, self._application.take_desired(properties))
            case [Down.DESCRIBE, *_]:
                for index, item in enumerate(self._application.declarations):
                    self._send(session, Up.DECLARATION, index, item)

    def _settle(self, counter: int, settled_below: int) -> None:
        while self._held and self._held[0].sequence < settled_below:
            log.info("Reading %d is stored", self._held.popleft().sequence)
        for reading in islice(self._held, WINDOW):
            if reading.sent_as is not None and reading.sent_as <= counter:
                reading.sent_as = None
        if not self._greeting:
            wait = max(LISTEN_MS, self._listen // 3) if self._held else HEARTBEAT_MS
            self._unanswered, self._due = 0, now() + wait

    def _run(self, subject: str, payload: object) -> tuple[int, object]:
        try:
            return self._application.run_command(subject, payload)
        except Exception:
            log.exception("The command %r failed", subject)
            return 500, None
