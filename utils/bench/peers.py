"""What one traced call costs with LLVM XRay and with uftrace, and what the clock costs."""

import shutil
from collections.abc import Callable
from functools import partial

from harness import SCALES, Bench, Cost, Row, Skipped

TASKS = 1_000_000

XRAY_FLAGS = (
    "-DWITH_XRAY",
    "-fxray-instrument",
    "-fxray-ignore-loops",
    "-fxray-instruction-threshold=100000",
)


def xray_span(bench: Bench) -> Callable[[], float]:
    """In flight-recorder mode, XRay's fastest, which keeps only the latest 64 MB."""
    program = bench.build("tasks.cpp", *XRAY_FLAGS, plain=True)
    return lambda: bench.figure("ns", program, "tasks", TASKS)


def uftrace_span(bench: Bench) -> Callable[[], float]:
    """Counts the traced thread alone, and not the process that writes uftrace's data."""
    if not shutil.which("uftrace"):
        raise Skipped("uftrace is not installed")
    program = bench.build("tasks.cpp", "-pg", plain=True)
    command = ("uftrace", "record", "--no-libcall", "--no-event", "-d", "uftrace.data", program)
    return lambda: bench.figure("ns", *command, "tasks", TASKS)


def clock_read(bench: Bench) -> Callable[[], float]:
    program = bench.build("tasks.cpp", plain=True)
    return lambda: bench.figure("ns", program, "clock", TASKS)


def added_spans(
    bench: Bench, source: str, words: tuple[str, ...], options: str | None
) -> tuple[Cost, Cost]:
    """What tasktrail adds to a program of programs/, in XRay spans, at each of the SCALES."""
    program, plain = bench.build(source), bench.build(source, plain=True)
    base, large = (
        bench.added(
            partial(bench.figure, "ns", program, *words, TASKS * scale, options=options),
            partial(bench.figure, "ns", plain, *words, TASKS),
            xray_span(bench),
        )
        for scale in SCALES
    )
    return base, large


def spans_row(work: str, costs: tuple[Cost, Cost], limit: float, floor_ns: float = 0) -> Row:
    base, large = costs
    over_floor = base.ns / floor_ns if floor_ns else None
    note = f"{base.ns:.1f} ns"
    return Row(work, base.ratio, "XRay spans", large.ratio, limit, over_floor=over_floor, note=note)
