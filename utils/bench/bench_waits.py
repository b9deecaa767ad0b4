"""The hooks around a call that may block, where it does not."""

from collections.abc import Iterator
from functools import partial

from harness import SCALES, Bench, Row
from peers import TASKS, clock_read, xray_span


def take(bench: Bench, kind: str, count: int) -> dict[str, float]:
    program, plain = bench.build("waits.cpp"), bench.build("waits.cpp", plain=True)
    cost = partial(bench.figure, "ns")
    costs = bench.least(
        {
            "clock": clock_read(bench),
            "xray": xray_span(bench, count),
            "plain": lambda: cost(plain, kind, count),
            "off": lambda: cost(program, kind, count),
            "trace": lambda: cost(program, kind, count, options=""),
        }
    )
    added = {name: costs[name] - costs["plain"] for name in ("off", "trace")}
    return costs | added | {"bytes": bench.log_size() / count}


def measure(bench: Bench) -> Iterator[Row]:
    for kind, work in ("wait", "A wait"), ("lock", "A free mutex"):
        base, large = (take(bench, kind, TASKS * scale) for scale in SCALES)
        yield Row(f"{work}, recording off, over plain", base["off"], "ns", large["off"], at_most=1)
        yield Row(
            f"{work}, traced, over plain",
            base["trace"] / base["xray"],
            "XRay spans",
            large["trace"] / large["xray"],
            at_most=0.5,
            over_floor=base["trace"] / (2 * base["clock"]),
            note=f"{base['trace']:.1f} ns",
        )
        yield Row(f"{work}, log size", base["bytes"], "bytes", large["bytes"])
