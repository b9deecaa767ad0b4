"""Usage: slow-input.py FILE. Copies it to a pipe, with a pause once the reader has started."""

import fcntl
import os
import sys
import termios
import time
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
os.write(1, data[:1])
while any(fcntl.ioctl(1, termios.FIONREAD, bytes(4))):
    time.sleep(0.01)
time.sleep(0.6)
sys.stdout.buffer.write(data[1:])
