"""What the plugin adds to a build of GoogleTest and its samples, with every preset on."""

import resource
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row, Skipped

GOOGLETEST = Path("/usr/src/googletest/googletest")
# Much to parse and little to generate, which is the worst case for the plugin.
NO_MATCH = """
#include <map>
#include <sstream>
#include <string>
#include <vector>
std::string describe(const std::map<std::string, std::vector<int>> &All) {
  std::ostringstream Text;
  for (const auto &[Name, Values] : All)
    Text << Name << Values.size();
  return Text.str();
}
"""


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_cost(bench: Bench, source: Path, output: Path, flags: list[str]) -> float:
    before = children_cpu()
    includes = [f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include"]
    bench.run(bench.compiler, "-O2", "-c", source, "-o", output, *includes, *flags)
    return children_cpu() - before


def loaded_size(bench: Bench, objects: list[Path]) -> int:
    """The bytes of code and data, which leaves out symbols and relocations."""
    return int(bench.run("size", "--totals", *objects).splitlines()[-1].split()[3])


def compare(bench: Bench, sources: list[Path], repeats: int) -> tuple[float, float, float]:
    """Returns the plain CPU seconds, and the ratios of CPU time and of size."""
    plugin = shlex.split(bench.run(bench.tool, "flags", "--compile"))
    plain, instrumented = (
        [bench.folder / f"{source.stem}.{name}.o" for source in sources]
        for name in ("plain", "with")
    )
    costs = [
        bench.paired(
            partial(compile_cost, bench, source, before, []),
            partial(compile_cost, bench, source, after, plugin),
            repeats,
        )
        for source, before, after in zip(sources, plain, instrumented, strict=True)
    ]
    total = sum(seconds for seconds, _ in costs)
    growth = loaded_size(bench, instrumented) / loaded_size(bench, plain)
    return total, sum(seconds * ratio for seconds, ratio in costs) / total, growth


def measure(bench: Bench) -> Iterator[Row]:
    if not GOOGLETEST.is_dir():
        raise Skipped("Debian's googletest package is not installed")
    suite = [GOOGLETEST / "src/gtest-all.cc", *sorted(GOOGLETEST.glob("samples/*.cc"))]
    untouched = bench.folder / "no_match.cpp"
    untouched.write_text(NO_MATCH)

    for work, sources, repeats, limit in (
        ("GoogleTest and its samples", suite, 1, 1.05),
        ("A file with no match", [untouched], 10, 1.02),
    ):
        seconds, cost, growth = compare(bench, sources, repeats)
        note = f"plain takes {seconds:.2f} s"
        yield Row(f"{work}, CPU time to compile", cost, "of plain", at_most=limit, note=note)
        yield Row(f"{work}, code and data", growth, "of plain")
