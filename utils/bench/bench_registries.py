"""What recording adds to an insert into a std::unordered_map."""

from collections.abc import Callable, Iterator
from functools import partial

from harness import SCALES, Bench, Row
from peers import clock_read

ADDS = 200_000
VARIANTS = {
    "A registration, callers=0": ("callers=0", 0.75),
    "A registration, five callers": ("callers=5", 1),
    "A registration, five callers, held by start=run": ("callers=5:start=run", 1.5),
}


def take(bench: Bench, count: int) -> dict[str, float]:
    program, plain = bench.build("registry.cpp"), bench.build("registry.cpp", plain=True)
    trials: dict[str, Callable[[], float]] = {"clock": clock_read(bench)}
    trials["plain"] = partial(bench.figure, "ns", plain, count)
    for work, (options, _) in VARIANTS.items():
        trials[work] = partial(bench.figure, "ns", program, count, options=options)
    costs = bench.least(trials)
    for work in VARIANTS:
        costs[work] -= costs["plain"]
    without = bench.figure("peak_kb", plain, count)
    for start in "now", "run":
        peak = bench.figure("peak_kb", program, count, options=f"start={start}")
        costs[start] = (peak - without) * 1024 / count
    return costs


def measure(bench: Bench) -> Iterator[Row]:
    base, large = (take(bench, ADDS * scale) for scale in SCALES)
    yield Row("A hash-table insert, 200,000 keys", base["plain"], "ns", large["plain"])
    for work, (_, limit) in VARIANTS.items():
        yield Row(
            work,
            base[work] / base["plain"],
            "inserts added",
            large[work] / large["plain"],
            at_most=limit,
            over_floor=base[work] / base["clock"],
            note=f"{base[work]:.0f} ns, and {large[work]:.0f} ns at 10x",
        )
    for start in "now", "run":
        work = f"Memory per registration, start={start}"
        yield Row(work, base[start], "bytes", large[start], at_most=200)
