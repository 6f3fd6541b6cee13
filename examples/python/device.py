"""A Twinseal device with a made-up thermometer and an LED. Run it as `python device.py BUNDLE`."""

import argparse
import contextlib
import logging
import math
import queue
import secrets
import ssl
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from bundle import Bundle
from link import Link, Properties, now

PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}
MIN_INTERVAL, MAX_INTERVAL = 0.1, 3600
# Paho waits this long for each answer of the broker, and a slow link takes up to a minute.
KEEP_ALIVE_S = 90

log = logging.getLogger(__name__)


class Thermometer:
    def __init__(self) -> None:
        self.declarations: list[dict[str, object]] = [
            {"feature": "climate", "property": "temperature", "unit": "°C", "min": -40, "max": 80},
            {"feature": "led", "property": "on", "type": "boolean", "label": "LED"},
            {
                "feature": "config",
                "property": "interval",
                "unit": "s",
                "min": MIN_INTERVAL,
                "max": MAX_INTERVAL,
                "writable": True,
            },
            {"command": "led", "label": "LED", "parameters": {"on": "boolean"}, "shows": "led/on"},
        ]
        self._led = False
        self._interval: float = 2
        self._due = now()

    def measure(self) -> Properties | None:
        """Returns a reading when one is due."""
        if now() < self._due:
            return None
        self._due = now() + round(1000 * self._interval)
        return {
            "climate": {"temperature": round(21 + 3 * math.sin(now() / 30_000), 1)},
            "led": {"on": self._led},
            "config": {"interval": self._interval},
        }

    def run_command(self, subject: str, payload: object) -> tuple[int, object]:
        match subject, payload:
            case "led", {"on": bool(on)}:
                self._led, self._due = on, now()
                log.info("The LED is %s", "on" if on else "off")
                return 200, {"on": on}
            case "led", _:
                return 400, 'expected {"on": true} or {"on": false}'
        return 404, None

    def take_desired(self, properties: Properties) -> Properties:
        refusals: Properties = {}
        for feature, values in properties.items():
            for name, value in values.items():
                if reason := self._set(f"{feature}/{name}", value):
                    refusals.setdefault(feature, {})[name] = reason
        return refusals

    def _set(self, path: str, value: object) -> str | None:
        if path != "config/interval":
            return "not a writable property"
        if isinstance(value, bool) or not isinstance(value, int | float):
            return "not a number"
        if not MIN_INTERVAL <= value <= MAX_INTERVAL:
            return f"not between {MIN_INTERVAL} and {MAX_INTERVAL}"
        self._interval, self._due = value, now()
        return None


def mqtt_client(bundle: Bundle) -> Client:
    url = urlsplit(bundle.url)
    if url.scheme not in PORTS or not url.hostname:
        raise ValueError(f"its broker's URL must begin with one of {', '.join(PORTS)}, and name a host")
    client = Client(
        CallbackAPIVersion.VERSION2,
        client_id=f"{bundle.handle.hex()}-{secrets.token_hex(3)}",
        transport="websockets" if url.scheme.startswith("ws") else "tcp",
    )
    client.ws_set_options(path=url.path or "/")
    client.username_pw_set(bundle.username, bundle.password)
    if url.scheme in ("mqtts", "wss"):
        client.tls_set_context(ssl.create_default_context(cadata=bundle.ca))
    client.connect_timeout = KEEP_ALIVE_S
    client.reconnect_delay_set(max_delay=30)
    client.connect_async(url.hostname, url.port or PORTS[url.scheme], KEEP_ALIVE_S)
    return client


def run(bundle: Bundle, client: Client) -> None:
    thermometer = Thermometer()
    link = Link(bundle, thermometer, lambda frame: client.publish(bundle.topic("up"), frame))

    # Paho calls back on a thread of its own, so its events are queued for this one.
    events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def subscribe(_client: Client, _data: object, _flags: object, answer: object, _more: object) -> None:
        log.info("The broker answered: %s", answer)
        client.subscribe(bundle.topic("down"))

    client.on_connect = subscribe
    client.on_connect_fail = lambda *_: log.warning("Cannot reach the broker; trying again")
    client.on_subscribe = lambda *_: events.put(link.connected)
    client.on_message = lambda _client, _data, got: events.put(partial(link.receive, bytes(got.payload)))
    client.loop_start()

    while True:
        with contextlib.suppress(queue.Empty):
            events.get(timeout=0.05)()
        if patch := thermometer.measure():
            link.report(patch)
        if client.is_connected():
            link.tick()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, help="the key bundle of a registered device")
    path: Path = parser.parse_args().bundle
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        bundle = Bundle.parse(path.read_text(encoding="utf-8"))
        client = mqtt_client(bundle)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot use {path}: {error}")
    with contextlib.suppress(KeyboardInterrupt):
        run(bundle, client)


if __name__ == "__main__":
    main()
