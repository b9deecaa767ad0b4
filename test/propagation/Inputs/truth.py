"""truth.py LOG: the log agrees with what random-flow.cpp printed, and its sums hold.

Each line of stdin is a job: its name, whether it failed, and how many tasks,
failed tasks, compiles and failed compiles it had.
"""

import sys
from collections import defaultdict

from trails import rows

log = sys.argv[1]
(summary,) = rows("summary", log)
# How long a jump by plain code goes unnoticed depends on the machine's load.
assert set(summary["problems"]) <= {"unseen_longjmp"} and not summary["running"], summary

notes = rows("registry", log)
assert len(notes) > 500, len(notes)
for note in notes:
    assert (note["job"] or "") == note["key"], note

tasks, compiles = defaultdict(list), defaultdict(list)
for kind, by_job in (("tasks", tasks), ("compiles", compiles)):
    for row in rows(kind, log):
        by_job[row["job"]].append(row)

jobs = {job["name"]: job for job in rows("jobs", log)}
truths = [line.split() for line in sys.stdin]
assert len(truths) == len(jobs), (len(truths), len(jobs))
for name, *truth in truths:
    job = jobs[name]
    found = [job["failed"]]
    for own in (tasks[name], compiles[name]):
        found += [len(own), sum(row["failed"] for row in own)]
    assert found == list(map(int, truth)), (job, found, truth)
    assert job["run_ns"] == sum(task["run_ns"] for task in tasks[name]), job
    assert job["compile_ns"] == sum(each["wall_ns"] for each in compiles[name]), job
    assert job["late_ns"] <= job["run_ns"], job

# Each task's time is rounded by itself.
everything = [task for own in tasks.values() for task in own]
in_tasks = sum(task["run_ns"] for task in everything)
stages = [stage for stage in rows("stages", log) if stage["stage"] != "(unattributed)"]
in_stages = sum(stage["run_ns"] for stage in stages)
assert abs(in_tasks - in_stages) <= len(everything), (in_tasks, in_stages)
