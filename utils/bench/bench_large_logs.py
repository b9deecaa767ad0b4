"""Memory on logs of 1 GB, and the time to select one job from one.

Each command reads the whole log, so this is slow. TASKTRAIL_BENCH_MB sets a smaller size.
"""

import os
from collections.abc import Iterator
from functools import partial

from bench_reader import peak_kb, seconds
from harness import Bench, Row

LOG_MB = int(os.environ.get("TASKTRAIL_BENCH_MB", "1000"))
MOST_MB = 200

# For each kind of log, the commands whose memory could grow with it.
COMMANDS = {
    "tasks": [
        "tasks --sort=run --format=csv",
        "tree q7",
        "export --to=perfetto",
        "export --to=folded",
        "report -o report",
    ],
    "jobs": [
        "jobs --top=10",
        "jobs --sort=name --format=jsonl",
        "tasks --slower-than=1ns",
        "export --to=jsonl",
        "export --to=torch-trace",
        "report -o report",
    ],
    "keys": ["summary", "where name7", "duplicates", "registry --sort=key", "diff log"],
    "compiles": ["compiles --by=label --format=csv"],
    "events": ["events --sort=data --format=jsonl"],
}


def record(bench: Bench, kind: str, count: int) -> None:
    bench.run(bench.build("large.cpp"), kind, count, options="max_size=4G")


def record_large(bench: Bench, kind: str) -> None:
    """A small run shows how many of the kind fill the log."""
    trial = 100_000
    record(bench, kind, trial)
    record(bench, kind, trial * LOG_MB * 10**6 // bench.log_size())


def one_job(bench: Bench) -> Iterator[Row]:
    whole = "tasks --sort=run --top=10"
    commands = (whole, f"{whole} --job=q777")
    best = bench.least({name: partial(seconds, bench, name) for name in commands})
    yield Row("Selecting one job", best[commands[1]] / best[whole], "of reading all", at_most=0.1)


def counter_names(bench: Bench) -> Iterator[Row]:
    times = []
    for count in (50_000, 500_000):
        record(bench, "counters", count)
        times.append(bench.least({"": partial(seconds, bench, "jobs --format=jsonl")})[""])
    yield Row("Ten times the counter names", times[1] / times[0], "of the time", at_most=30)


def measure(bench: Bench) -> Iterator[Row]:
    yield from counter_names(bench)
    for kind, commands in COMMANDS.items():
        record_large(bench, kind)
        size = bench.log_size() // 10**6
        for name in commands:
            peak = peak_kb(bench, name) * 1024 / 1e6
            yield Row(f"{size:,} MB of {kind}: {name}", peak, "MB", at_most=MOST_MB)
        if kind == "tasks":
            yield from one_job(bench)
