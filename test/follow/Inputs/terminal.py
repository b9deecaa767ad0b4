"""Drives `top` in a pseudo-terminal, beside the program `server`."""

import atexit
import fcntl
import os
import re
import signal
import struct
import subprocess
import termios

from live import Server

ENTER, LEAVE = b"\x1b[?1049h\x1b[?25l", b"\x1b[?25h\x1b[?1049l"


class Top:
    def __init__(self, log="log"):
        self.keys, self.device = os.openpty()
        self.modes, self.unread = termios.tcgetattr(self.device), b""
        self.resize(30, 110)
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "tasktrail", "top", log],
            stdin=self.device,
            stdout=self.device,
            stderr=self.device,
            env=os.environ | {"TERM": "xterm"},
        )
        atexit.register(self.process.kill)
        self.read_past(ENTER)

    def resize(self, rows, columns):
        self.rows = rows
        fcntl.ioctl(self.keys, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def read_past(self, mark):
        while mark not in self.unread:
            self.unread += os.read(self.keys, 65536)
        before, _, self.unread = self.unread.partition(mark)
        return before

    def frame(self, *wanted):
        """The lines of the next frame that has the present height and these texts."""
        while True:
            parts = re.split(r"\x1b\[\d+H", self.read_past(b"\x1b[1H").decode())
            lines = [re.sub(r"\x1b\[[01]m|\x1b\[K", "", part) for part in parts]
            assert not any(re.search(r"[\x00-\x1f]", line) for line in lines), lines
            if len(lines) == self.rows and all(text in "\n".join(lines) for text in wanted):
                return lines

    def check_left_as_it_was(self, status=0):
        self.read_past(LEAVE)
        assert self.process.wait() == status
        assert termios.tcgetattr(self.device) == self.modes


server = Server()
server.do("mixed", count=300)
server.do("hang", "stuck\x1b[2J")
for number in range(40):
    server.do("await", f"waiter{number}")

print(subprocess.check_output(["tasktrail", "top", "log"], text=True))

top = Top()
top.frame("running for", "GROUP", "branch", "expr", "stuck\\x1b[2J", "more")
assert not termios.tcgetattr(top.device)[3] & (termios.ECHO | termios.ICANON)
top.resize(17, 40)
assert max(map(len, top.frame("GROUP", "STAGE", "ENGINE", "JOB "))) == 40
server.do("open")
server.end()
top.frame("ended after")
os.write(top.keys, b"q")
top.check_left_as_it_was()

top = Top()
os.write(top.keys, b"\x1a")
top.read_past(LEAVE)
# Its process group has no shell to return to, so the kernel lets it go on.
top.read_past(ENTER)
os.write(top.keys, b"\x03")
top.check_left_as_it_was()

top = Top()
top.process.send_signal(signal.SIGTERM)
top.check_left_as_it_was()

top = Top("nowhere")
top.check_left_as_it_was(status=2)
top.read_past(b"nowhere: No such file")
