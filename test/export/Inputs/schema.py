"""Checks exported rows against the manual's table, and prints their kinds."""

import json
import re
import sys
from pathlib import Path

manual = Path(sys.argv[1]).read_text()
documented = {
    kind: set(re.findall(r"\w+", fields))
    for kind, fields in re.findall(r"^\| `(\w+)` \|[^|]*\| (.*) \|$", manual, re.MULTILINE)
}
ORIGIN = {"process", "task", "job", "job_id", "time_ns"}

kinds, types = set(), {}
for line in sys.stdin:
    row = json.loads(line)
    kinds.add(kind := row.pop("kind"))
    fields = documented[kind]
    if "origin" in fields:
        fields = fields - {"origin"} | ORIGIN
    assert set(row) == fields, (kind, set(row) ^ fields)
    for name, value in row.items():
        if value is not None:
            assert types.setdefault(name, type(value)) is type(value), (kind, name)
print(*sorted(kinds))
