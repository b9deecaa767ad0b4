"""What the tests of following share: a server to command, and a follower to listen to."""

import atexit
import json
import signal
import subprocess
import time

# A shell has a background job ignore these, and children would inherit that.
for ignored in signal.SIGINT, signal.SIGTSTP:
    signal.signal(ignored, signal.SIG_DFL)


def start(*command, **streams):
    process = subprocess.Popen(command, text=True, **streams)
    atexit.register(process.kill)
    return process


def until(condition):
    """Returns the first true result. lit's time limit ends a wait that is in vain."""
    while not (result := condition()):
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, *options, command=("./server",)):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = start("tasktrail", "run", "-o", "log", *options, "--", *command, **pipes)
        self.do("quick", "first", 1)

    def do(self, command, name="-", count=0):
        """Returns how many requests have been served."""
        print(command, name, count, file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline())

    def end(self):
        self.process.stdin.close()
        assert self.process.wait() == 0


class Follower:
    def __init__(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        form = [] if command[0] == "export" else ["--format=jsonl"]
        self.process = start("tasktrail", *command, "log", "--follow", *form, **pipes)
        self.rows = []

    def wait_for(self, **fields):
        for line in self.process.stdout:
            self.rows.append(row := json.loads(line))
            if fields.items() <= row.items():
                return row
        raise AssertionError(f"no row has {fields}: {self.process.stderr.read()}")

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def end(self, status=0):
        """Returns the warnings."""
        self.rows += map(json.loads, self.process.stdout)
        warnings = self.process.stderr.read()
        assert self.process.wait() == status, warnings
        return warnings
