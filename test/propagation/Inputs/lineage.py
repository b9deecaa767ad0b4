"""lineage.py LOG: each note "SELF PARENT JOB" was made in a task with just that ancestry.

The numbers are the program's own, and 0 is none.
"""

import sys

from trails import rows

log = sys.argv[1]
tasks = {task["id"]: task for task in rows("tasks", log)}
notes = [(note, *map(int, note["key"].split())) for note in rows("registry", log)]

ids = {0: None} | {own: note["task"] for note, own, _, _ in notes}
assert len(set(ids.values())) == len(ids) > 500, "too few tasks, or two that share an id"
for note, own, parent, job in notes:
    task = tasks[note["task"]]
    assert task["id"] == ids[own], note
    assert task["parent"] == ids[parent], task
    assert task["job"] == note["job"] == (str(job) if job else None), task
assert any(task["threads"] > 1 for task in tasks.values())
assert not rows("summary", log)[0]["problems"]
