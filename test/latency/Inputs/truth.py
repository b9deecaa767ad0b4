"""truth.py PROGRAM: records a program that uses truth.h, and holds `why` to what it prints.

Each kind's total must be within 5% of the job's wall time. The program cannot see how long a
woken thread waited for a processor, so a run that a busy machine spoils is tried again.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter, defaultdict

program = sys.argv[1]
log = f"{program}.log"


def output(*command):
    return subprocess.check_output(["tasktrail", *command], text=True).splitlines()


def rows(*command):
    return [json.loads(line) for line in output(*command, log, "--format=jsonl")]


def faults():
    shutil.rmtree(log, ignore_errors=True)
    truth = defaultdict(Counter)
    for line in output("run", "-o", log, program):
        job, kind, ns = line.split()
        truth[job][kind] = int(ns)
    assert truth, "the program printed nothing"
    walls = {job["name"]: job["wall_ns"] for job in rows("jobs") if job["state"] == "done"}
    for job, expected in truth.items():
        steps, shown = rows("why", job), Counter()
        for step in steps:
            assert step["start_ns"] == steps[0]["start_ns"] + shown.total(), steps
            shown[step["kind"]] += step["duration_ns"]
        assert shown.total() == walls[job], steps
        if any(abs(shown[kind] - expected[kind]) > walls[job] / 20 for kind in shown | expected):
            yield job, f"{job}: {dict(shown)}, but the program says {dict(expected)}"


wrong = dict(faults())
for _ in range(4):
    if wrong:
        wrong = {job: fault for job, fault in faults() if job in wrong}
sys.exit("\n".join(wrong.values()) or None)
