"""Usage: run-times.py LOG. Lists the stages sN whose logged tasks add up to their totals."""

import json
import subprocess
import sys


def rows(command):
    text = subprocess.check_output(["tasktrail", command, sys.argv[1], "--format=jsonl"])
    return [json.loads(line) for line in text.splitlines()]


tasks, exact = rows("tasks"), []
for stage in rows("stages"):
    own = [task["run_ns"] for task in tasks if task["stage"] == stage["stage"]]
    # Each task's time is rounded to a nanosecond by itself.
    if len(own) > 500 and stage["stage"][0] == "s" and abs(sum(own) - stage["run_ns"]) <= len(own):
        exact.append(stage["stage"])
print(*sorted(exact))
