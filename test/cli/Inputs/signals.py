"""Usage: signals.py FOLDER. Signals `tasktrail run` once its program is ready."""

import signal
import subprocess
import sys

PROGRAM = """
import signal, sys
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR2}
assert not signal.pthread_sigmask(signal.SIG_BLOCK, wanted) & wanted
print(flush=True)
sys.exit(signal.sigtimedwait(wanted, 300).si_signo)
"""

for sent in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR2, signal.SIGKILL):
    words = ["tasktrail", "run", "-o", sys.argv[1], "--", sys.executable, "-c", PROGRAM]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline()
        run.send_signal(sent)
        # This returns only when the program has closed its end too.
        run.communicate(timeout=120)
        assert run.returncode == (-sent if sent == signal.SIGKILL else sent), run.returncode
