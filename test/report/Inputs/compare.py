"""Usage: compare.py [--firefox] FOLDER LOG

Checks that a report's tables have the rows and the figures that the commands give.
"""

import json
import subprocess
import sys

from browse import reading

folder, log = (word for word in sys.argv[1:] if word != "--firefox")
UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
TIMES = {"Wall": "wall_ns", "Run": "run_ns", "Compile": "compile_ns"}
# The section, which of its tables, the command, and the field that each column shows.
# The first column tells the rows apart.
TABLES = [
    ("#jobs", 0, "jobs", {"Id": "id", "Job": "name", "Tasks": "tasks", **TIMES}),
    ("#tasks", 0, "tasks", {"Task": "id", "Job": "job", "Queued": "queue_ns", **TIMES}),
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
        "profile --top=15",
        {"Function": "function", "Self": "self_ns", "Total": "total_ns"},
    ),
]
READ_TABLE = """[...document.querySelectorAll("main table")[%d].rows]
    .map(row => [...row.cells].map(cell => cell.textContent))"""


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
        shown = {row[headings.index(heading)]: dict(zip(headings, row, strict=True)) for row in cells}
        words = ["tasktrail", *command.split(), "--format=jsonl", log]
        listed = [json.loads(line) for line in subprocess.check_output(words).splitlines()]
        assert listed and set(shown) == {row[field] for row in listed}, (command, shown, listed)
        for row in listed:
            for column, name in fields.items():
                assert agrees(shown[row[field]][column], row[name]), (column, shown[row[field]], row)
