"""Usage: figures.py LOG [CONDITION...]

Checks the sums that hold in every log, and each condition, in which a job's
name stands for its row. Then lists the compiles as `JOB ENGINE LABEL FILE:LINE`,
with `again` after a recompile.
"""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

log, *conditions = sys.argv[1:]


def rows(command):
    text = subprocess.check_output(["tasktrail", command, log, "--format=jsonl"], text=True)
    return [SimpleNamespace(**json.loads(line)) for line in text.splitlines()]


(summary,), jobs, tasks, compiles = map(rows, ["summary", "jobs", "tasks", "compiles"])
assert not summary.problems, summary
for row in jobs + tasks:
    assert row.compile_ns + row.compile_wait_ns <= row.run_ns, row
    assert row.recompile_ns <= row.compile_ns, row

# Each figure is rounded to a nanosecond by itself.
slack = len(compiles) + 1
unattributed = summary.unattributed_compile_ns
assert abs(sum(t.compile_ns for t in tasks) + unattributed - summary.compile_ns) <= slack, summary
assert abs(sum(c.wall_ns for c in compiles) - summary.compile_ns) <= slack, summary
for job in jobs:
    own = [c for c in compiles if c.job == job.name]
    assert job.compile_count == len(own), job
    assert abs(job.compile_ns - sum(c.wall_ns for c in own)) <= slack, job
    assert abs(job.recompile_ns - sum(c.wall_ns for c in own if c.recompile)) <= slack, job

names = {job.name: job for job in jobs} | {"ms": 10**6, "unattributed": unattributed}
for condition in conditions:
    assert eval(condition, dict(names)), f"{condition} is false of {jobs}"

for c in sorted(compiles, key=lambda c: c.time_ns):
    place = f"{os.path.basename(c.site['file'])}:{c.site['line']}"
    print(c.job or "-", c.engine, c.label or "-", place + " again" * c.recompile)
print("end")
