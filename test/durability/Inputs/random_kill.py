"""random_kill.py PROGRAM SEED ROUNDS: kills PROGRAM, and compares its log with its own count."""

import json
import os
import random
import shutil
import struct
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

program, seed, rounds = sys.argv[1:]
log, counts = program + ".log", Path(program + ".counts")
random.seed(seed)


def rows(command):
    listing = subprocess.check_output(["tasktrail", command, log, "--format=jsonl"], text=True)
    return [json.loads(line) for line in listing.splitlines()]


def acknowledged():
    return struct.unpack_from("3q", counts.read_bytes())


for turn in range(int(rounds)):
    shutil.rmtree(log, ignore_errors=True)
    counts.write_bytes(bytes(4096))
    options = {"TASKTRAIL_OPTIONS": f"dir={log}:callers={turn % 2}"}
    with subprocess.Popen([program, counts], env=os.environ | options) as child:
        try:
            goal = random.randint(1, 3000)
            while sum(acknowledged()) < goal:
                assert child.poll() is None
                time.sleep(0.0002)
            if turn == 0:
                before = sum(acknowledged())
                (live,) = rows("summary")
                assert live["registrations"] >= before, (live, before)
                assert live["problems"] == {"unclean_exit": 1}, live
        finally:
            child.kill()

    (summary,) = rows("summary")
    assert summary["problems"] == {"unclean_exit": 1}, summary
    for total in summary["registrations"], summary["compiles"]:
        assert 0 <= total - sum(acknowledged()) <= 3, (total, acknowledged())
    logged = [{row["stage"]: row["started"] for row in rows("stages")}]
    if turn:
        finished = [row for row in rows("tasks") if row["slices"] and not row["running"]]
        logged.append(Counter(row["stage"] for row in finished))
        logged.append(Counter(row["key"] for row in rows("registry")))
    for thread, steps in enumerate(acknowledged()):
        for found in logged:
            assert 0 <= found.get(f"thread{thread}", 0) - steps <= 1, (turn, thread, steps, found)
