"""The memory that writing a report takes, and the CPU time that a browser takes to open it."""

import shutil
import sys
import time
from collections.abc import Iterator

from harness import HERE, SCALES, Bench, Row, Skipped
from peers import TASKS

BROWSE = HERE.parent.parent / "test" / "report" / "Inputs" / "browse.py"
# The tasks of each job, its own included; None puts all the tasks in one job.
SHAPES = {"jobs of 100 tasks": 100, "jobs of one task": 1, "one job": None}


def opening_seconds(bench: Bench, addresses: list[str]) -> list[float]:
    """The least CPU time of all Chromium's processes, to load each address afresh and draw it."""
    steps = [f"cost={address}" for address in addresses] * bench.rounds
    printed = bench.run(sys.executable, BROWSE, "report", *steps).split()
    return [min(map(float, printed[index :: len(addresses)])) for index in range(len(addresses))]


def figures(bench: Bench, tasks: int, per_job: int) -> list[float]:
    jobs = tasks // per_job
    bench.run(bench.build("jobs.cpp"), jobs, per_job - 1, options="")
    meter = bench.build("peak.cpp", plain=True)
    start = time.perf_counter()
    peak = bench.figure("peak_kb", meter, bench.tool, "report", bench.log, "-o", "report")
    seconds = time.perf_counter() - start
    size = sum(path.stat().st_size for path in (bench.folder / "report").rglob("*"))
    # One thread numbers its tasks in order, so this is the id of the middle job.
    job = jobs // 2 * per_job + 1
    overview, *pages = opening_seconds(
        bench, ["#overview", f"#jobs/t{job}", f"#jobs/t{job + per_job // 2}", "#jobs", "#timeline"]
    )
    shutil.rmtree(bench.folder / "report")
    return [peak / 1024, seconds, size / tasks, overview, max(pages[:2]), max(pages[2:])]


def measure(bench: Bench) -> Iterator[Row]:
    if not shutil.which("chromium"):
        raise Skipped("there is no chromium")
    for shape, per_job in SHAPES.items():
        base, large = (figures(bench, TASKS * n, per_job or TASKS * n) for n in SCALES)
        rows = [
            (f"Report of 1 million tasks, in {shape}: memory", "MB", 200),
            ("  writing it", "s", None),
            ("  its folder", "bytes a task", None),
            ("  opening it", "s of CPU", 1),
            ("  opening a job or a task", "s of CPU", 1),
            ("  opening Jobs or Timeline", "s of CPU", None),
        ]
        for (work, unit, target), value, tenfold in zip(rows, base, large, strict=True):
            yield Row(work, value, unit, tenfold, at_most=target)
