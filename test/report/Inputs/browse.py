"""Usage: browse.py FOLDER STEP...

Opens a report in headless Chromium and takes these steps:

  #ADDRESS      goes there
  key=A,B,...   presses the keys
  type=TEXT     types into the focused field
  scheme=dark   sets the system's colour scheme
  text          prints the section's text
  focus         prints the focused element's text
  eval=SCRIPT   prints the script's value
  shot=FILE     saves a screenshot

An exception, a console error or a dialog in the page fails it.
"""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27}
FAULTS = {"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"}
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    """Speaks the DevTools protocol, which Chromium reads on 3 and writes on 4."""

    def __init__(self, profile):
        (their_input, commands), (replies, their_output) = os.pipe(), os.pipe()

        def connect():
            spare = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            os.dup2(spare[0], 3)
            os.dup2(spare[1], 4)

        self.process = subprocess.Popen(
            [shutil.which("chromium"), *FLAGS, f"--user-data-dir={profile}"]
            + (["--no-sandbox"] if os.geteuid() == 0 else []),
            preexec_fn=connect,
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(their_input)
        os.close(their_output)
        self.commands, self.replies = os.fdopen(commands, "wb"), replies
        self.unread, self.sent, self.session, self.loaded = b"", 0, {}, False
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.replies, 1 << 16) or sys.exit("Chromium has gone")
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if message.get("method") in FAULTS or "error" in message:
            sys.exit(f"the page failed: {message}")
        self.loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while (message := self.receive()).get("id") != self.sent:
            pass
        return message["result"]

    def evaluate(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            sys.exit(f"{script} failed: {reply['result']}")
        return reply["result"].get("value")

    def open(self, page):
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        size = {"width": 1200, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.evaluate(NEXT_FRAME)
        self.loaded = False
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self.loaded:
            self.receive()

    def press(self, key):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.evaluate(NEXT_FRAME)

    def take(self, step):
        verb, _, argument = step.partition("=")
        if step.startswith("#"):
            self.evaluate(f"location.hash = {json.dumps(step)}")
        elif verb == "key":
            for key in argument.split(","):
                self.press(key)
        elif verb == "type":
            self.call("Input.insertText", text=argument)
        elif verb == "scheme":
            scheme = {"name": "prefers-color-scheme", "value": argument}
            self.call("Emulation.setEmulatedMedia", features=[scheme])
            while not self.evaluate(f"matchMedia('(prefers-color-scheme: {argument})').matches"):
                pass
            self.evaluate(NEXT_FRAME)
        elif verb == "shot":
            image = self.call("Page.captureScreenshot")["data"]
            Path(argument).write_bytes(base64.b64decode(image))
        else:
            scripts = {
                "text": "document.querySelector('main').innerText",
                "focus": "'focus: ' + document.activeElement.innerText",
                "eval": argument,
            }
            print(self.evaluate(scripts[verb]))
        self.evaluate(NEXT_FRAME)

    def close(self):
        # Chromium exits when its input ends.
        self.commands.close()
        self.process.wait()


def main():
    folder, *steps = sys.argv[1:]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.open(Path(folder, "index.html"))
            for step in steps:
                browser.take(step)
        finally:
            browser.close()


main()
