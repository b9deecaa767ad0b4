"""Usage: compare.py [--firefox] FOLDER LOG

Checks that a report's tables have the rows and the figures that the commands give.
"""

import json
import re
import subprocess
import sys
from collections import Counter

from browse import reading

folder, log = (word for word in sys.argv[1:] if word != "--firefox")
UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
TIMES = {"Wall": "wall_ns", "Run": "run_ns", "Compile": "compile_ns"}
# The section, which of its tables, the command, and the field that each column shows.
# The first column tells the rows apart.
TABLES = [
    ("#jobs", 0, "jobs", {"Id": "id", "Job": "name", "Tasks": "tasks", **TIMES}),
    (
        "#latency",
        0,
        "jobs --by=group",
        {"Group": "group", "Jobs": "count", "p50": "p50_ns", "Max": "max_ns", "Slowest": "slowest"},
    ),
    (
        "#tasks",
        0,
        "tasks",
        {"Task": "id", "Job": "job", "Stage": "stage", "Queued": "queue_ns", **TIMES},
    ),
    (
        "#compiles",
        0,
        "compiles --by=label",
        {"Label": "label", "Compiles": "count", "Time": "wall_ns", "Recompiles": "recompiles"},
    ),
    ("#compiles", 1, "compiles", {"Label": "label", "Task": "task", "Job": "job"}),
    ("#stages", 0, "stages", {"Stage": "stage", "Run": "run_ns", "p99": "p99_ns"}),
    (
        "#profiles",
        0,
        "profile --top=0",
        {"Function": "function", "Self": "self_ns", "Total": "total_ns"},
    ),
]
READ_TABLE = """[...document.querySelectorAll("main table")[%d].rows]
    .map(row => [...row.cells].map(cell => cell.textContent.replace(/^≥ |[!+]$/, "")))"""


def listing(command):
    words = ["tasktrail", *command.split(), "--format=jsonl", log]
    return [json.loads(line) for line in subprocess.check_output(words).splitlines()]


def agrees(shown, value):
    if not isinstance(value, int):
        return shown == (value or "–")
    amount, _, unit = shown.replace(",", "").partition(" ")
    # A duration is shown with three digits.
    return abs(float(amount) * UNITS.get(unit, 1) - value) <= value * 0.005 * bool(unit)


with reading(folder, "--firefox" in sys.argv) as reader:
    for address, index, command, fields in TABLES:
        reader.take(address)
        headings, *cells = reader.evaluate(READ_TABLE % index)
        heading, field = next(iter(fields.items()))
        shown = {
            row[headings.index(heading)]: dict(zip(headings, row, strict=True)) for row in cells
        }
        listed = listing(command)
        if address == "#profiles":
            # Of the functions with no time of their own, only the first few are shown.
            listed = [row for row in listed if row["self_ns"] or row[field] in shown]
        assert listed and set(shown) == {row[field] for row in listed}, (command, shown, listed)
        for row in listed:
            for column, name in fields.items():
                assert agrees(shown[row[field]][column], row[name]), (
                    column,
                    shown[row[field]],
                    row,
                )

    # A bar of the distribution leads to its slowest job, whose path is that of `why`.
    reader.take("#latency")
    reader.take("focus=.histogram a:last-child")
    reader.take("key=Enter")
    slowest = max(listing("jobs"), key=lambda job: job["wall_ns"])
    assert reader.take("text=h2") == f"Job {slowest['name']}"
    totals = Counter()
    for step in listing(f"why {slowest['id']}"):
        totals[step["kind"].replace("_", " ")] += step["duration_ns"]
    drawn = dict(re.findall(r"([a-z][a-z ]*) ([\d.]+ \w+) \(", reader.take("text=.path .legend")))
    assert set(drawn) == set(+totals) and all(agrees(drawn[k], totals[k]) for k in drawn), drawn
