"""The example's link in virtual time, driven over two pipes as firmware/test/puppet is."""

import json
import random
import secrets
import sys

import link
from bundle import Bundle


class Application:
    declarations = [{"feature": "climate", "property": "temperature"}]
    runs = 0
    interval = 0

    def run_command(self, subject, payload):
        self.runs += 1
        return 200, payload

    def take_desired(self, properties):
        self.interval = properties.get("config", {}).get("interval", self.interval)
        return {}


secrets.token_bytes = random.randbytes
link.now = lambda: clock
frames = []

with open(sys.argv[1]) as requests, open(sys.argv[2], "w") as answers:
    for request in requests:
        time, verb, argument = request.split()
        clock = int(time)
        if verb == "boot":
            random.seed(argument)
            application = Application()
            device = link.Link(Bundle.parse(argument), application, frames.append)
        elif verb == "report":
            device.report({"climate": {"temperature": int(argument)}})
        elif verb == "down":
            device.receive(bytes.fromhex(argument))
        device.tick()
        state = {"runs": application.runs, "interval": application.interval, "held": len(device._held)}
        print(json.dumps({**state, "frames": [frame.hex() for frame in frames]}), file=answers, flush=True)
        frames.clear()
