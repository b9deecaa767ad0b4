"""A Beast server on loopback that does nothing but answer, with a flight recorder and plain."""

import json
from collections.abc import Iterator

from harness import SCALES, Bench, Row, Skipped

REQUESTS = 5_000


def slowdown(bench: Bench, style: str, count: int) -> tuple[float, float]:
    """Returns the plain nanoseconds of a request, and the percentage that recording adds."""
    program, plain = bench.build("server.cpp"), bench.build("server.cpp", plain=True)
    cost, ratio = bench.paired(
        lambda: bench.figure("ns", plain, style, count),
        lambda: bench.figure("ns", program, style, count, options="keep=last:max_size=64M"),
        repeats=2,
    )
    jobs = json.loads(bench.run(bench.tool, "summary", bench.log, "--format=jsonl"))["jobs"]
    if jobs != count:
        raise RuntimeError(f"{jobs} of {count} requests were jobs")
    return cost, 100 * (ratio - 1)


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.has_header("boost/beast/http.hpp"):
        raise Skipped("there is no Boost.Beast")
    for style in "callbacks", "coroutines":
        (cost, base), (_, large) = (slowdown(bench, style, REQUESTS * scale) for scale in SCALES)
        work, note = f"A Beast request, with {style}", f"plain takes {cost / 1000:.1f} us"
        yield Row(work, base, "% more CPU", large, at_most=2, note=note)
        yield Row("  its log", bench.log_size() / (REQUESTS * SCALES[-1]), "bytes", at_most=80)
