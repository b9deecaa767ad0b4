"""What a selection costs: the log of the tasks left out, and the sampling of those chosen."""

from collections.abc import Iterator
from functools import partial

from harness import SCALES, Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    tasks = bench.build("tasks.cpp")
    sizes = []
    for scale in SCALES:
        bench.run(tasks, "tasks", 100_000 * scale, options="task_limit=3")
        sizes.append(bench.log_size() / 1024)
    yield Row("The log of 100,000 tasks, task_limit=3", sizes[0], "KB", sizes[1], at_most=256)

    program = bench.build("sampled.cpp")

    def slowdown(sampler: str, milliseconds: int) -> float:
        cost = partial(bench.figure, "ns", program, milliseconds)
        counted = partial(cost, options="detail=count")
        sampled = partial(cost, options=f"stages=work:sampler={sampler}")
        return 100 * (bench.paired(counted, sampled, repeats=2)[1] - 1)

    for sampler in "auto", "timer":
        base, large = (slowdown(sampler, 100 * scale) for scale in SCALES)
        yield Row(f"A sampled task, 997 Hz, sampler={sampler}", base, "% slower", large, at_most=3)
