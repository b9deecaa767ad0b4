"""notes.py LOG COUNT: there are COUNT notes, and each "JOB:text" was made in that job.

A note that starts with ":" was made in no job.
"""

import json
import subprocess
import sys

listing = subprocess.check_output(["tasktrail", "registry", sys.argv[1], "--format=jsonl"])
notes = [row for row in map(json.loads, listing.splitlines()) if row["registry"] == "note"]
wrong = [row for row in notes if (row["job"] or "") != row["key"].split(":")[0]]
for row in wrong[:20]:
    print(f"{row['site']['file']}:{row['site']['line']}: '{row['key']}' is in job {row['job']}")
if len(notes) != int(sys.argv[2]):
    sys.exit(f"{len(notes)} notes, not {sys.argv[2]}")
sys.exit(bool(wrong))
