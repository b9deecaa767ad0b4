"""rows.py COMMAND... EXPRESSION: prints a Python expression over a listing, for FileCheck.

It is printed for each row, with the row's fields as names; or once, if it uses `rows`.
A row for which it is None is left out. `ms` is a millisecond in nanoseconds.
"""

import json
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

*command, expression = sys.argv[1:]
listing = subprocess.check_output(["tasktrail", *command, "--format=jsonl"], text=True)
rows = [json.loads(line) for line in listing.splitlines()]
once = [{"rows": [SimpleNamespace(**row) for row in rows]}]
for names in once if "rows" in compile(expression, "", "eval").co_names else rows:
    value = eval(expression, {"ms": 1_000_000, "Counter": Counter} | names)
    if value is not None:
        print(*value if isinstance(value, tuple) else [value])
