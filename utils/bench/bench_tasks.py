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
            "ring": lambda: cost(program, "tasks", count, options="keep=last:max_size=4M"),
            "trace": lambda: cost(program, "tasks", count, options=""),
        }
    )
    costs |= {"off": costs["off"] - costs["plain"], "bytes": bench.log_size() / count}
    for mode in "staged", "jobs":
        run = partial(cost, program, mode, count)
        least = bench.least(
            {
                "xray": xray_span(bench, count),
                "plain": partial(cost, plain, mode, count),
                "off": run,
                "count": partial(run, options="detail=count"),
                "trace": partial(run, options=""),
            }
        )
        costs |= {f"{mode} {name}": least[name] - least["plain"] for name in least}
        costs |= {f"{mode} xray": least["xray"], f"{mode} bytes": bench.log_size() / count}
    return costs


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
    yield ratio("A task, detail=count", "count", "xray", "XRay spans", 0.33, reads=2)
    yield ratio("A task, past its stage's task_limit", "limit", "xray", "XRay spans", 0.4, reads=2)
    yield ratio("A task, traced", "trace", "xray", "XRay spans", 0.55, reads=3)
    yield ratio("A task, traced, keep=last", "ring", "xray", "XRay spans", 0.5, reads=3)
    yield ratio("A task, traced", "trace", "uftrace", "uftrace spans", 1, reads=3)
    yield ratio("A task, traced, two threads at once", "threads", "trace", "of one thread", 1.15, 3)
    yield Row("Log size per traced task", base["bytes"], "bytes", large["bytes"], at_most=12)
    for work, mode, limits in (
        ("A std::function in a named stage", "staged", {"off": 0.02, "count": 0.6, "trace": 0.85}),
        ("A named job", "jobs", {"off": 0.02, "trace": 0.8}),
    ):
        for state, limit in limits.items():
            ours, peer = f"{mode} {state}", f"{mode} xray"
            yield ratio(f"{work}, {state}, over plain", ours, peer, "XRay spans", limit)
    yield Row("Log size per named job", base["jobs bytes"], "bytes", large["jobs bytes"])

    program, plain = bench.build("allocations.cpp"), bench.build("allocations.cpp", plain=True)
    for form, size in product(("std::function", "deduced"), (16, 64)):
        capture = f"{form}-{size}"
        without = bench.figure(capture, plain)
        for state, options in ("off", None), ("traced", ""):
            added = bench.figure(capture, program, options=options) - without
            work = f"A {form} spawn, {size}-byte capture, {state}"
            yield Row(work, added, "more mallocs")
