"""A compile scope, and a read of a job's figures."""

from collections.abc import Iterator
from functools import partial

from harness import SCALES, Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build("header.cpp")

    def cost(work: str, count: int, options: str | None = None) -> list[float]:
        trials = {
            str(scale): partial(bench.figure, "ns", program, work, count * scale, options=options)
            for scale in SCALES
        }
        return list(bench.least(trials).values())

    read = cost("cpu-clock", 20_000)[0]
    yield Row("A read of the thread's CPU clock", read, "ns")
    base, large = cost("compile", 20_000)
    yield Row("A compile scope, no log", base, "ns", large, at_most=2000)
    base, large = cost("compile", 20_000, "")
    work = "A compile scope, logged, empty"
    yield Row(work, base, "ns", large, at_most=2000, over_floor=base / read)
    bare, timed = cost("work", 10_000), cost("compile-work", 10_000, "")
    base, large = timed[0] - bare[0], timed[1] - bare[1]
    work = "A compile scope, logged, around 2 us or more"
    yield Row(work, base, "ns", large, at_most=2000, over_floor=base / (2 * read))
    base, large = cost("read", 1_000_000)
    yield Row("currentJob().compileTime()", base, "ns", large, at_most=50)
    base, large = cost("count", 1_000_000, "")
    yield Row("tasktrail::count, logged", base, "ns", large)
    base, large = cost("job", 200_000)
    yield Row("A tasktrail::Job, no log", base, "ns", large)
