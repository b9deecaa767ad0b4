"""What one traced call costs with LLVM XRay and with uftrace, and what the clock costs."""

import shutil
from collections.abc import Callable

from harness import Bench, Skipped

TASKS = 1_000_000

XRAY_FLAGS = (
    "-DWITH_XRAY",
    "-fxray-instrument",
    "-fxray-ignore-loops",
    "-fxray-instruction-threshold=100000",
)


def xray_span(bench: Bench, count: int) -> Callable[[], float]:
    """In flight-recorder mode, XRay's fastest, which keeps only the latest 64 MB."""
    program = bench.build("tasks.cpp", *XRAY_FLAGS, plain=True)
    return lambda: bench.figure("ns", program, "tasks", count)


def uftrace_span(bench: Bench, count: int) -> Callable[[], float]:
    """Counts the traced thread alone, and not the process that writes uftrace's data."""
    if not shutil.which("uftrace"):
        raise Skipped("uftrace is not installed")
    program = bench.build("tasks.cpp", "-pg", plain=True)
    command = ("uftrace", "record", "--no-libcall", "--no-event", "-d", "uftrace.data", program)
    return lambda: bench.figure("ns", *command, "tasks", count)


def clock_read(bench: Bench) -> Callable[[], float]:
    program = bench.build("tasks.cpp", plain=True)
    return lambda: bench.figure("ns", program, "clock", TASKS)
