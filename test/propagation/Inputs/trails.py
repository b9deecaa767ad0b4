"""Prints, for each note in a log, the chain of tasks that it was made in.

    handler: query > 12 > 30

That is the job "query", a task spawned at line 12, and one that this spawned at
line 30. A note made in several chains lists them all, separated by "|".
"""

import json
import subprocess
import sys
from collections import defaultdict


def rows(command, log):
    text = subprocess.check_output(["tasktrail", command, log, "--format=jsonl"])
    return [json.loads(line) for line in text.splitlines()]


def trails(log):
    """Maps the text of each note to the set of its chains."""
    tasks = {task["id"]: task for task in rows("tasks", log)}
    jobs = {job["id"]: job["name"] for job in rows("jobs", log)}
    found = defaultdict(set)
    for note in rows("registry", log):
        chain, task, job = [], tasks.get(note["task"]), None
        while task:
            chain.insert(0, jobs.get(task["id"]) or str(task["site"]["line"]))
            job = job or jobs.get(task["id"])
            task = tasks.get(task["parent"])
        assert note["job"] == job, f"{note} is below the job {job}"
        found[note["key"]].add(" > ".join(chain) or "no task")
    return found


if __name__ == "__main__":
    problems = rows("summary", sys.argv[1])[0]["problems"]
    assert not problems, problems
    for text, chains in sorted(trails(sys.argv[1]).items()):
        print(f"{text}: {' | '.join(sorted(chains))}")
