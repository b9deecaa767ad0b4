"""places.py stuck|wait|suspension LOG: prints rows with their sites, for FileCheck.

A site is shown as the word after `// at:` on its line, or as `?` if there is none.
`stuck` gives `JOB STATE SITE...`, and the others `JOB SITE`, once each. Then comes `end`.
"""

import json
import linecache
import subprocess
import sys

kind, log = sys.argv[1:]


def place(site):
    line = linecache.getline(site["file"], site["line"]) if site else ""
    return line.partition("// at:")[2].strip() or "?"


if kind == "stuck":
    command = ["tasktrail", "stuck", log, "--older-than=0s", "--format=jsonl"]
    done = subprocess.run(command, text=True, stdout=subprocess.PIPE, check=False)
    assert done.returncode == bool(done.stdout), done
    for row in map(json.loads, done.stdout.splitlines()):
        print(row["job"] or "-", row["state"], *map(place, row["stack"]))
else:
    text = subprocess.check_output(["tasktrail", "export", log, "--to=jsonl", "-o", "-"], text=True)
    rows = [row for row in map(json.loads, text.splitlines()) if row["kind"] == kind]
    rows.sort(key=lambda row: (row["process"], row["time_ns"]))
    for line in dict.fromkeys(f"{row['job'] or '-'} {place(row['site'])}" for row in rows):
        print(line)
print("end")
