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

    floor = 2 * cost("cpu-clock", 20_000)[0]
    for state, options in ("no log", None), ("logged", ""):
        base, large = cost("compile", 20_000, options)
        work = f"A compile scope, {state}"
        yield Row(work, base, "ns", large, at_most=2000, over_floor=base / floor)
    base, large = cost("read", 1_000_000)
    yield Row("currentJob().compileTime()", base, "ns", large, at_most=50)
    base, large = cost("count", 1_000_000, "")
    yield Row("tasktrail::count, logged", base, "ns", large)
    base, large = cost("job", 200_000)
    yield Row("A tasktrail::Job, no log", base, "ns", large)
