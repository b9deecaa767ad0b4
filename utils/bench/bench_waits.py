"""The hooks around a call that may block, where it does not."""

from collections.abc import Iterator

from harness import SCALES, Bench, Row
from peers import TASKS, added_spans, clock_read, spans_row


def measure(bench: Bench) -> Iterator[Row]:
    clock = bench.least({"": clock_read(bench)})[""]
    for kind, work in ("wait", "A wait"), ("lock", "A free mutex"):
        base, large = added_spans(bench, "waits.cpp", (kind,), None)
        yield Row(f"{work}, recording off", base.ns, "ns", large.ns, at_most=1)
        costs = added_spans(bench, "waits.cpp", (kind,), "")
        yield spans_row(f"{work}, traced", costs, 0.5, 2 * clock)
        yield Row("  its log", bench.log_size() / (TASKS * SCALES[-1]), "bytes")
