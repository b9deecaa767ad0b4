"""One task (spawn, enter and leave), beside one span of XRay and of uftrace."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from harness import SCALES, Bench, Row
from peers import TASKS, added_spans, clock_read, spans_row, uftrace_span, xray_span

OPTIONS = {
    "recording off": None,
    "counted": "detail=count",
    "past its stage's task_limit": "task_limit=3",
    "traced, keep=last": "keep=last:max_size=4M",
    "traced": "",
}
# For each mode of the program and way of recording: the target, and the clock reads it needs.
WORK = {
    ("A lambda", "tasks"): {
        "recording off": (0.02, 0),
        "counted": (0.33, 2),
        "past its stage's task_limit": (0.4, 2),
        "traced, keep=last": (0.5, 3),
        "traced": (0.55, 3),
    },
    ("A std::function in a named stage", "staged"): {
        "recording off": (0.02, 0),
        "counted": (0.6, 2),
        "traced": (0.85, 3),
    },
    ("A named job", "jobs"): {"recording off": (0.02, 0), "traced": (0.8, 2)},
}


def measure(bench: Bench) -> Iterator[Row]:
    peers = {"clock": clock_read(bench), "xray": xray_span(bench), "uftrace": uftrace_span(bench)}
    least = bench.least(peers)
    yield Row("A read of the CPU's counter", least["clock"], "ns")
    for work, peer in ("An XRay flight-recorder span", "xray"), ("A uftrace span", "uftrace"):
        yield Row(work, least[peer], "ns", over_floor=least[peer] / (2 * least["clock"]))

    for (work, mode), ways in WORK.items():
        for way, (limit, reads) in ways.items():
            costs = added_spans(bench, "tasks.cpp", (mode,), OPTIONS[way])
            yield spans_row(f"{work}, {way}", costs, limit, reads * least["clock"])
        size = bench.log_size() / (TASKS * SCALES[-1])
        yield Row("  its log", size, "bytes", at_most=None if mode == "jobs" else 12)

    traced = partial(bench.figure, "ns", bench.build("tasks.cpp"), options="")
    base, large = (
        bench.paired(partial(traced, "tasks", count), partial(traced, "threads", count), 2)[1]
        for count in (TASKS * scale for scale in SCALES)
    )
    yield Row("A lambda, traced, two threads at once", base, "of one thread", large, at_most=1.15)
    _, ratio = bench.paired(peers["uftrace"], partial(traced, "tasks", TASKS), 2)
    yield Row("A lambda, traced", ratio, "uftrace spans", at_most=1)

    program, plain = bench.build("allocations.cpp"), bench.build("allocations.cpp", plain=True)
    for form, size in product(("std::function", "deduced"), (16, 64)):
        capture = f"{form}-{size}"
        without = bench.figure(capture, plain)
        for state, options in ("off", None), ("traced", ""):
            added = bench.figure(capture, program, options=options) - without
            work = f"A {form} spawn, {size}-byte capture, {state}"
            yield Row(work, added, "more mallocs")
