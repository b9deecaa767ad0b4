"""One suspension and resumption of a coroutine."""

from collections.abc import Iterator

from harness import Bench, Row
from peers import added_spans, clock_read, spans_row


def measure(bench: Bench) -> Iterator[Row]:
    clock = bench.least({"": clock_read(bench)})[""]
    base, large = added_spans(bench, "coroutines.cpp", (), None)
    yield Row("A suspend and resume, recording off", base.ns, "ns", large.ns, at_most=1)
    costs = added_spans(bench, "coroutines.cpp", (), "")
    yield spans_row("A suspend and resume, traced", costs, 0.55, 2 * clock)
