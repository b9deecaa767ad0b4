"""Drives headless Chromium and Firefox through one interface. Neither uses the network."""

import base64
import fcntl
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

WIDTH, HEIGHT = 1280, 720
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# Each key's code in the DevTools protocol, and its character in WebDriver.
KEYS = {
    "Backspace": (8, "\ue003"),
    "Tab": (9, "\ue004"),
    "Enter": (13, "\ue006"),
    "Shift": (16, "\ue008"),
    "Escape": (27, "\ue00c"),
    "ArrowLeft": (37, "\ue012"),
    "ArrowUp": (38, "\ue013"),
    "ArrowRight": (39, "\ue014"),
    "ArrowDown": (40, "\ue015"),
}


class Chromium:
    """Speaks the DevTools protocol, which Chromium reads on 3 and writes on 4."""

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
    FAULTS = {"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"}

    def __init__(self, profile):
        (their_input, commands), (replies, their_output) = os.pipe(), os.pipe()

        def connect():
            spare = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            os.dup2(spare[0], 3)
            os.dup2(spare[1], 4)

        self.process = subprocess.Popen(
            [shutil.which("chromium"), *self.FLAGS, f"--user-data-dir={profile}"]
            + (["--no-sandbox"] if os.geteuid() == 0 else []),
            preexec_fn=connect,
            close_fds=False,
            **QUIET,
        )
        os.close(their_input)
        os.close(their_output)
        self.commands, self.replies = os.fdopen(commands, "wb"), replies
        self.unread, self.sent, self.session, self.navigated = b"", 0, {}, False
        self.faults = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        size = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.evaluate("new Promise(requestAnimationFrame)")

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.replies, 1 << 20) or sys.exit("Chromium has gone")
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "error" in message:
            sys.exit(f"Chromium refused: {message}")
        if message.get("method") in self.FAULTS:
            self.faults.append(message)
        self.navigated |= (
            message.get("method")
            in (
                "Page.frameStoppedLoading",
                "Page.navigatedWithinDocument",
            )
            and message["params"].get("navigationType") != "historyApi"
        )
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

    def navigate(self, method, **params):
        self.navigated = False
        self.call(method, **params)
        while not self.navigated:
            self.receive()

    def open(self, url):
        self.navigate("Page.navigate", url=url)

    def reload(self):
        self.navigate("Page.reload")

    def back(self):
        history = self.call("Page.getNavigationHistory")
        earlier = history["entries"][history["currentIndex"] - 1]
        self.navigate("Page.navigateToHistoryEntry", entryId=earlier["id"])

    def press(self, key, shift=False):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        code = KEYS.get(key, [0])[0]
        event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": 8 * shift}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def set_scheme(self, scheme):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def cpu_seconds(self):
        """Of each of the browser's processes, by its id."""
        session, self.session = self.session, {}
        processes = self.call("SystemInfo.getProcessInfo")["processInfo"]
        self.session = session
        return {each["id"]: each["cpuTime"] for each in processes}

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def close(self):
        # Chromium exits when its input ends.
        self.commands.close()
        self.process.wait()


class Firefox:
    """Speaks Marionette, on a loopback port that Firefox picks and writes into its profile."""

    PREFERENCES = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.trr.mode": 5,
        "dom.push.connection.enabled": False,
        "browser.region.network.url": "",
        "browser.newtabpage.enabled": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "focusmanager.testmode": True,
    }

    def __init__(self, profile):
        Path(profile, "user.js").write_text(
            "".join(f'user_pref("{n}", {json.dumps(v)});\n' for n, v in self.PREFERENCES.items())
        )
        self.process = subprocess.Popen(
            [shutil.which("firefox-esr"), "--headless", "--marionette", "--offline"]
            + ["--no-remote", "--profile", profile, f"--window-size={WIDTH},{HEIGHT}"],
            env={**os.environ, "HOME": profile},
            **QUIET,
        )
        port = Path(profile, "MarionetteActivePort")
        while not (port.exists() and port.read_text().strip()):
            if self.process.poll() is not None:
                sys.exit("Firefox has gone")
            time.sleep(0.1)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text()))).makefile("rwb")
        self.faults = []
        self.receive()
        self.call("NewSession", timeouts={"script": 600_000})

    def receive(self):
        size = b""
        while not size.endswith(b":"):
            size += self.stream.read(1) or sys.exit("Firefox has gone")
        return json.loads(self.stream.read(int(size[:-1])))

    def call(self, command, **params):
        text = json.dumps([0, 0, f"WebDriver:{command}", params]).encode()
        self.stream.write(b"%d:%s" % (len(text), text))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            sys.exit(f"{command} {params} failed: {error['message']}")
        return result.get("value")

    def evaluate(self, script):
        return self.call("ExecuteScript", script=f"return {script}", args=[])

    def open(self, url):
        self.call("Navigate", url=url)

    def reload(self):
        self.call("Refresh")

    def back(self):
        self.call("Back")

    def press(self, key, shift=False):
        keys = [KEYS[name][1] if name in KEYS else name for name in ["Shift"] * shift + [key]]
        actions = [{"type": "keyDown", "value": each} for each in keys]
        actions += [{"type": "keyUp", "value": each} for each in reversed(keys)]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def screenshot(self):
        return base64.b64decode(self.call("TakeScreenshot", full=False))

    def close(self):
        self.process.terminate()
        self.process.wait()
