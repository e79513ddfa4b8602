"""Firefox as it is released, which Playwright cannot drive, through its own Marionette protocol."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # So that it reaches this computer alone.
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def eventually(attempt, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, "It never came."
        time.sleep(0.05)
    return result


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("WebDriver:NewSession", acceptInsecureCerts=True, timeouts={"implicit": 60_000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, (command, parameters, error["message"])
        return result.get("value") if isinstance(result, dict) else result

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def evaluate(self, expression):
        return self.send("WebDriver:ExecuteScript", script=f"return {expression}")

    def find(self, selector):
        """It waits for the element."""
        return self.send("WebDriver:FindElement", using="css selector", value=selector)

    def click(self, selector):
        self.send("WebDriver:ElementClick", id=self.find(selector)[ELEMENT])

    def type(self, text):
        keys = [
            {"type": kind, "value": key}
            for key in text.replace("\n", "\ue007")
            for kind in ("keyDown", "keyUp")
        ]
        self.send("WebDriver:PerformActions", actions=[{"type": "key", "id": "keys", "actions": keys}])

    def drag(self, start, end):
        moves = [
            {"type": "pointerMove", "origin": self.find(each), "x": 0, "y": 0, "duration": 100}
            for each in (start, end)
        ]
        steps = [moves[0], {"type": "pointerDown", "button": 0}, moves[1], {"type": "pointerUp", "button": 0}]
        self.send("WebDriver:PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@contextmanager
def firefox(program, profile):
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    )
    command = [
        program,
        "--headless",
        "--marionette",
        "--no-remote",
        "--width=1280",
        "--height=900",
        "--profile",
        profile,
    ]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            number = int(eventually(lambda: port.exists() and port.read_text()))
            with (
                socket.create_connection(("127.0.0.1", number)) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
