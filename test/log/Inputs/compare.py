"""Usage: compare.py LOG EXPECTED. Each expected row names its command; new fields are allowed."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

expected = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
for command, rows in itertools.groupby(expected, lambda row: row.pop("command")):
    words = ["tasktrail", command, sys.argv[1], "--format=jsonl"]
    lines = subprocess.run(words, capture_output=True, check=False).stdout.splitlines()
    for old, new in zip(rows, map(json.loads, lines), strict=True):
        assert old == {name: new[name] for name in old}, (command, old, new)
