"""The critical path of a job of a million tasks, each of which is on it."""

from collections.abc import Iterator
from functools import partial

from bench_reader import peak_kb, seconds
from harness import Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    bench.run(bench.build("large.cpp"), "one-job", 1_000_000, options="")
    taken = bench.least({"": partial(seconds, bench, "why q0")})[""]
    yield Row("why, on a job of a million tasks", taken, "s", at_most=2)
    yield Row("Its memory", peak_kb(bench, "why q0") * 1024 / 1e6, "MB", at_most=200)
