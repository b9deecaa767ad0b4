"""outputs.py keep|check GROUP...: holds `tasktrail` to what the release printed.

It unpacks the logs into the current folder, where it also expects parser.so and program.o.
Fields, problems and kinds of exported row may be added; nothing may go or change.
"""

import gzip
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

INPUTS = Path(__file__).parent
LOGS = sorted(path.name for path in (INPUTS / "logs").iterdir())
LISTINGS = ["summary", "registry", "duplicates", "jobs", "tasks", "stages", "compiles"]
LISTINGS += ["profile", "events"]
GROUPS = {
    "logs": [
        *(f"{listing} {log}" for log in LOGS for listing in LISTINGS),
        *(f"export --to=jsonl {log}" for log in LOGS),
        *(f"compiles --by={field} whole" for field in ("engine", "label", "site")),
        "jobs --sort=compile --reverse --top=2 whole",
        "where --registry=udf math.* whole",
        "tree spawns whole",
        "tree doomed killed",
        "diff whole forked",
        "stages --rank=1 profiled",
    ],
    "parser": [f"parse --parser=./parser.so {log}" for log in LOGS],
    "sites": ["sites program.o", "missing math.abs program.o"],
}


def run(command):
    words = ["tasktrail", *command.split()]
    if words[1] != "export":
        words.append("--format=jsonl")
    done = subprocess.run(words, capture_output=True, check=False)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    for row in rows:
        # This is a sentence for people, and may be reworded.
        if row.get("kind") == "problem" and "detail" in row:
            row["detail"] = {}
    return {"status": done.returncode, "rows": rows}


def within(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def by_kind(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["kind"]].append(row)
    return groups


def faults(command, old, new):
    if old["status"] != new["status"]:
        yield f"exits {new['status']}, not {old['status']}"
    if not command.startswith(("export", "parse")):
        if len(old["rows"]) != len(new["rows"]):
            yield f"has {len(new['rows'])} rows, not {len(old['rows'])}"
        for was, now in zip(old["rows"], new["rows"], strict=False):
            if not within(was, now):
                yield f"printed\n  {was}\nand now prints\n  {now}"
        return
    # Records come in no promised order.
    printed = by_kind(new["rows"])
    for kind, rows in by_kind(old["rows"]).items():
        left = printed[kind]
        for was in rows:
            match = next((now for now in left if within(was, now)), None)
            if match is None:
                yield f"printed\n  {was}\nand now has\n  {left[:3]}"
            else:
                left.remove(match)
        if left and kind != "problem":
            yield f"has gained the row\n  {left[0]}"


def main(action, *groups):
    for packed in INPUTS.glob("logs/*/*.gz"):
        log = Path(packed.parent.name, packed.stem)
        log.parent.mkdir(exist_ok=True)
        log.write_bytes(gzip.decompress(packed.read_bytes()))
    failed = False
    for group in groups:
        kept = INPUTS / f"{group}.json.gz"
        if action == "keep":
            outputs = {command: run(command) for command in GROUPS[group]}
            kept.write_bytes(gzip.compress(json.dumps(outputs).encode(), mtime=0))
            continue
        for command, old in json.loads(gzip.decompress(kept.read_bytes())).items():
            if fault := next(faults(command, old, run(command)), None):
                print(f"tasktrail {command} {fault[:3000]}")
                failed = True
    return failed


sys.exit(main(*sys.argv[1:]))
