"""How fast a log is read, and in how much memory."""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial

from harness import SCALES, Bench, Row
from peers import TASKS

# Each command, and the millions of tasks that it must read in a second.
COMMANDS = {
    "summary": 20,
    "stages": None,
    "tasks --sort=run --top=10": 10,
    "tasks --format=jsonl": 3,
    "export --to=jsonl": 3,
    "export --to=perfetto": 3,
}


def seconds(bench: Bench, command: str) -> float:
    """From the start of the process to its end."""
    words = [str(bench.tool), *command.split(), str(bench.log)]
    start = time.perf_counter()
    subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_kb(bench: Bench, command: str) -> float:
    """Through a small program, since a child's peak starts at its parent's size."""
    meter = bench.build("peak.cpp", plain=True)
    return bench.figure("peak_kb", meter, bench.tool, *command.split(), bench.log)


def measure_log(bench: Bench, what: str, record: Callable[[int], object]) -> Iterator[Row]:
    """Reads the logs that `record` makes when it is given a number of tasks."""
    rates, peaks = [], []
    for scale in SCALES:
        record(TASKS * scale)
        best = bench.least({name: partial(seconds, bench, name) for name in COMMANDS})
        rates.append({name: TASKS * scale / 1e6 / best[name] for name in COMMANDS})
        peaks.append({name: peak_kb(bench, name) for name in COMMANDS})

    for name, target in COMMANDS.items():
        base, large = (rate[name] for rate in rates)
        yield Row(f"Reading 1 million {what}: {name}", base, "M tasks/s", large, at_least=target)
    for name in COMMANDS:
        base, large = (peak[name] for peak in peaks)
        yield Row(f"Peak memory for {what}: {name}", base, "KB", large)
        if name in ("summary", "stages"):
            yield Row("  at ten times as many", large / base, "of that peak", at_most=1.1)


def measure(bench: Bench) -> Iterator[Row]:
    tasks, jobs = bench.build("tasks.cpp"), bench.build("jobs.cpp")
    yield from measure_log(bench, "tasks", partial(bench.run, tasks, "tasks", options=""))
    # As in a server's log, every task is a job of its own.
    yield from measure_log(bench, "jobs", lambda count: bench.run(jobs, count, 0, options=""))
