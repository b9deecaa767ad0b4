"""Real pools that run tasks of 10 microseconds, traced and plain."""

import json
from collections.abc import Iterator

from harness import SCALES, Bench, Row, Skipped

TASKS = 20_000
POOLS = {
    "oneTBB task_group": ("tbb/task_group.h", ("-DWITH_TBB", "-ltbb")),
    "Asio thread_pool": ("asio/thread_pool.hpp", ()),
}


def slowdown(bench: Bench, flags: tuple[str, ...], count: int) -> float:
    program, plain = bench.build("pools.cpp", *flags), bench.build("pools.cpp", *flags, plain=True)
    _, ratio = bench.paired(
        lambda: bench.figure("ns", plain, count),
        lambda: bench.figure("ns", program, count, options=""),
        repeats=4,
    )
    traced = json.loads(bench.run(bench.tool, "summary", bench.log, "--format=jsonl"))["tasks"]
    if traced < count:
        raise RuntimeError(f"only {traced} of {count} tasks were traced")
    return 100 * (ratio - 1)


def measure(bench: Bench) -> Iterator[Row]:
    for name, (header, flags) in POOLS.items():
        if not bench.has_header(header):
            raise Skipped(f"there is no <{header}>")
        base, large = (slowdown(bench, flags, TASKS * scale) for scale in SCALES)
        yield Row(f"{name}, 10 us tasks, traced", base, "% slower", large, at_most=1.5)
