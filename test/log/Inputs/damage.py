"""Usage: damage.py LOG SCRATCH. Cuts and corrupts a sealed log at seeded random offsets."""

import json
import random
import subprocess
import sys
from pathlib import Path

from ttlog import CHUNK_HEADER, HEADER, LANE, chunks

whole, scratch = Path(sys.argv[1]).read_bytes(), Path(sys.argv[2])
chance = random.Random(1)


def read(data):
    """Returns the problems, and each task's spawn and slices."""
    scratch.write_bytes(data)

    def rows(command):
        words = ["tasktrail", command, scratch, "--format=jsonl"]
        done = subprocess.run(words, capture_output=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return rows("summary")[0]["problems"], {row["id"]: row for row in rows("tasks")}


def check_nothing_is_invented(tasks):
    for name, task in tasks.items():
        assert task["slices"] <= truth[name]["slices"], task
        for field in ("parent", "job", "stage"):
            assert task[field] in (None, truth[name][field]), task


problems, truth = read(whole)
assert not problems and truth

kept = 0
for size in [1, 7, 100, HEADER, *sorted(chance.sample(range(HEADER, len(whole)), 30))]:
    problems, tasks = read(whole[:size])
    assert problems == {"truncated": 1}, (size, problems)
    check_nothing_is_invented(tasks)
    assert len(tasks) >= kept, "a longer prefix gave fewer tasks"
    kept = len(tasks)
assert kept

filled = [
    (chunk.offset, chunk.kind, len(chunk.summary + chunk.records))
    for chunk in chunks(whole)
    if chunk.records
]
for _ in range(40):
    start, kind, used = chance.choice(filled)
    offset = start + chance.choice([chance.randrange(28), CHUNK_HEADER + chance.randrange(used)])
    data = bytearray(whole)
    data[offset] ^= 1 << chance.randrange(8)
    problems, tasks = read(data)
    assert problems == {"damaged_chunk": 1}, (offset, problems)
    check_nothing_is_invented(tasks)
    # A record is at least two bytes, so this bounds what one chunk held.
    assert len(tasks) >= len(truth) - (used // 2 if kind == LANE else 0), offset

for offset in [0, 12, 16, 24, 48, 56, 72, 80, 100, 384, 400]:
    data = bytearray(whole)
    data[offset] ^= 0x10
    problems, tasks = read(data)
    assert problems == {"damaged_header": 1} and tasks.keys() == truth.keys(), (offset, problems)

# Zeros in place of a header are not mistaken for unused space.
middle = filled[len(filled) // 2][0]
problems, tasks = read(whole[:middle] + bytes(64) + whole[middle + 64 :])
assert problems == {"damaged_chunk": 1}, problems
