"""One suspension and resumption of a coroutine."""

from collections.abc import Iterator
from functools import partial

from harness import SCALES, Bench, Row
from peers import TASKS, clock_read, xray_span


def take(bench: Bench, count: int) -> dict[str, float]:
    program, plain = bench.build("coroutines.cpp"), bench.build("coroutines.cpp", plain=True)
    cost = partial(bench.figure, "ns")
    return bench.least(
        {
            "clock": clock_read(bench),
            "xray": xray_span(bench, count),
            "plain": lambda: cost(plain, count),
            "off": lambda: cost(program, count),
            "trace": lambda: cost(program, count, options=""),
        }
    )


def measure(bench: Bench) -> Iterator[Row]:
    base, large = (take(bench, TASKS * scale) for scale in SCALES)
    yield Row(
        "A suspend and resume, recording off, over plain",
        base["off"] - base["plain"],
        "ns",
        large["off"] - large["plain"],
        at_most=1,
    )
    yield Row(
        "A suspend and resume, traced",
        base["trace"] / base["xray"],
        "XRay spans",
        large["trace"] / large["xray"],
        at_most=0.55,
        over_floor=base["trace"] / (2 * base["clock"]),
        note=f"{base['trace']:.1f} ns",
    )
