"""One task (spawn, enter and leave), beside one span of XRay and of uftrace."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from harness import SCALES, Bench, Row
from peers import TASKS, clock_read, uftrace_span, xray_span


def take(bench: Bench, count: int) -> dict[str, float]:
    program, plain = bench.build("tasks.cpp"), bench.build("tasks.cpp", plain=True)
    cost = partial(bench.figure, "ns")
    costs = bench.least(
        {
            "clock": clock_read(bench),
            "xray": xray_span(bench, count),
            "uftrace": uftrace_span(bench, count),
            "plain": lambda: cost(plain, "tasks", count),
            "off": lambda: cost(program, "tasks", count),
            "count": lambda: cost(program, "tasks", count, options="detail=count"),
            "limit": lambda: cost(program, "tasks", count, options="task_limit=3"),
            "threads": lambda: cost(program, "threads", count, options=""),
            "trace": lambda: cost(program, "tasks", count, options=""),
        }
    )
    return costs | {"off": costs["off"] - costs["plain"], "bytes": bench.log_size() / count}


def measure(bench: Bench) -> Iterator[Row]:
    base, large = (take(bench, TASKS * scale) for scale in SCALES)

    def ratio(work: str, ours: str, peer: str, unit: str, limit: float, reads: int = 0) -> Row:
        return Row(
            work,
            base[ours] / base[peer],
            unit,
            large[ours] / large[peer],
            at_most=limit,
            over_floor=base[ours] / (reads * base["clock"]) if reads else None,
            note=f"{base[ours]:.1f} ns",
        )

    yield Row("A read of the CPU's counter", base["clock"], "ns")
    for work, peer in ("An XRay flight-recorder span", "xray"), ("A uftrace span", "uftrace"):
        yield Row(work, base[peer], "ns", large[peer], over_floor=base[peer] / (2 * base["clock"]))
    yield ratio("A task, recording off, over plain", "off", "xray", "XRay spans", 0.02)
    yield ratio("A task, detail=count", "count", "xray", "XRay spans", 0.4, reads=2)
    yield ratio("A task, past its stage's task_limit", "limit", "xray", "XRay spans", 0.4, reads=2)
    yield ratio("A task, traced", "trace", "xray", "XRay spans", 0.7, reads=3)
    yield ratio("A task, traced", "trace", "uftrace", "uftrace spans", 1, reads=3)
    yield ratio("A task, traced, two threads at once", "threads", "trace", "of one thread", 1.15, 3)
    yield Row("Log size per traced task", base["bytes"], "bytes", large["bytes"], at_most=16)

    program, plain = bench.build("allocations.cpp"), bench.build("allocations.cpp", plain=True)
    for form, size in product(("std::function", "deduced"), (16, 64)):
        capture = f"{form}-{size}"
        without = bench.figure(capture, plain)
        for state, options in ("off", None), ("traced", ""):
            added = bench.figure(capture, program, options=options) - without
            work = f"A {form} spawn, {size}-byte capture, {state}"
            yield Row(work, added, "more mallocs")
