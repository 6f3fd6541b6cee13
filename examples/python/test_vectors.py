"""Holds the example to the vectors printed in docs/protocol.md. Run it as `python -m unittest`."""

import re
import unittest
from pathlib import Path

import cbor2

import frames
from bundle import Bundle

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")
BUNDLE = Bundle.parse(PAGE.split("```json")[1].split("```")[0])
VECTORS = {
    name: bytes.fromhex(digits)
    for name, digits in re.findall(r"^([\w.]+) += (\w+(?:\n +\w+)*)$", PAGE, re.MULTILINE)
}


def open_session(welcome: bytes = VECTORS["ascon.welcome"]) -> frames.Session:
    return frames.Session(BUNDLE, VECTORS["boot"], VECTORS["challenge"], welcome)


class Vectors(unittest.TestCase):
    def test_derived_keys(self) -> None:
        key, challenge, salt = BUNDLE.key, VECTORS["challenge"], VECTORS["salt"]
        self.assertEqual(frames.derive("hello", key + challenge), VECTORS["helloKey"])
        self.assertEqual(frames.derive("welcome", key + challenge + salt), VECTORS["welcomeKey"])
        self.assertEqual(frames.derive("hint", key + salt), VECTORS["hintKey"])

    def test_conversation(self) -> None:
        self.assertEqual(frames.hello(BUNDLE, VECTORS["boot"], VECTORS["challenge"]), VECTORS["ascon.hello"])
        session = open_session()
        self.assertEqual(session.seal_confirm(VECTORS["message.profile"]), VECTORS["ascon.confirm"])
        session.counter = 2
        reading = cbor2.dumps([0, 1000, 3000, 0, 0, 0, {"climate": {"temperature": 21.5}}])
        self.assertEqual(session.seal_data(reading), VECTORS["ascon.reading"])
        session.check_hint(VECTORS["ascon.hint"])
        self.assertEqual(session.open_data(VECTORS["ascon.ack"]), VECTORS["message.ack"])
        self.assertEqual(session.open_data(VECTORS["ascon.command"]), VECTORS["message.command"])
        self.assertEqual(session.seal_data(VECTORS["message.reply"]), VECTORS["ascon.reply"])

    def test_refuses_a_replay(self) -> None:
        session = open_session()
        session.open_data(VECTORS["ascon.command"])
        self.assertRaises(frames.RefusedError, session.open_data, VECTORS["ascon.command"])

    def test_refuses_a_hint_about_a_frame_that_it_did_not_seal(self) -> None:
        self.assertRaises(frames.RefusedError, open_session().check_hint, VECTORS["ascon.hint"])

    def test_refuses_altered_and_truncated_frames(self) -> None:
        for name, accept in ("ascon.welcome", open_session), ("ascon.command", open_session().open_data):
            frame = VECTORS[name]
            for index, byte in enumerate(frame):
                altered = frame[:index] + bytes([byte ^ 1]) + frame[index + 1 :]
                self.assertRaises(frames.RefusedError, accept, altered)
                self.assertRaises(frames.RefusedError, accept, frame[:index])
