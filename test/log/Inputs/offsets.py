"""Reads a jsonl export, in which each event's data is CLOCK_MONOTONIC just before it.

That bounds, for each process, the offset from that clock to the log's time line. Prints whether
one offset, give or take 100 µs, serves them all.
"""

import itertools
import json
import sys

rows = [json.loads(line) for line in sys.stdin]
starts = {row["process"]: row["start_unix_ns"] for row in rows if row["kind"] == "process"}
events = [row for row in rows if row["kind"] == "event"]
least, most = [], []
for this, following in itertools.pairwise(events):
    if this["process"] == following["process"]:
        time = int(starts[this["process"]]) + this["time_ns"]
        most.append(time - int(this["data"]))
        least.append(time - int(following["data"]))
print(len(starts), max(least) - min(most) < 100_000)
