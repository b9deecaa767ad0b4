"""What the benchmarks share: building a program, running it, and a row of the table."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"

# Each figure is taken at its base size and at ten times that.
SCALES = (1, 10)


class Skipped(Exception):
    """The machine lacks something that a benchmark needs."""


@dataclass
class Row:
    work: str
    value: float
    unit: str
    tenfold: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    # The cost as a multiple of the clock reads that the work cannot do without.
    over_floor: float | None = None
    note: str = ""

    def missed(self) -> bool:
        return any(
            (self.at_most is not None and value > self.at_most)
            or (self.at_least is not None and value < self.at_least)
            for value in (self.value, self.tenfold)
            if value is not None
        )


@dataclass
class Cost:
    """What some work adds to the plain program."""

    ns: float
    # In units of a peer's cost.
    ratio: float


class Bench:
    """An installed tasktrail, and a folder to work in."""

    def __init__(self, prefix: Path, folder: Path, rounds: int) -> None:
        self.prefix, self.folder, self.rounds = prefix, folder, rounds
        self.tool = prefix / "bin" / "tasktrail"
        self.log = folder / "log"
        self.compiler = self.run(self.tool, "flags", "--compiler").strip()
        self.flags = shlex.split(self.run(self.tool, "flags"))
        self.built: dict[tuple[object, ...], Path] = {}

    def run(self, *command: object, options: str | None = None) -> str:
        """Returns what the command prints. With options, it is recorded afresh in self.log."""
        environment = dict(os.environ)
        environment.pop("TASKTRAIL_OPTIONS", None)
        if options is not None:
            shutil.rmtree(self.log, ignore_errors=True)
            environment["TASKTRAIL_OPTIONS"] = f"dir={self.log}:start=now:{options}"
        words = [str(word) for word in command]
        done = subprocess.run(
            words, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise RuntimeError(f"{shlex.join(words)} exited {done.returncode}:\n{done.stderr}")
        return done.stdout

    def build(self, source: str, *flags: str, plain: bool = False) -> Path:
        """Builds a file of programs/ at -O2, with tasktrail unless it is to be plain."""
        key = (source, flags, plain)
        if key not in self.built:
            output = self.folder / f"{Path(source).stem}-{len(self.built)}"
            command = [self.compiler, "-std=c++20", "-O2", "-pthread", PROGRAMS / source]
            self.run(*command, "-o", output, *flags, *([] if plain else self.flags))
            self.built[key] = output
        return self.built[key]

    def figure(self, name: str, *command: object, options: str | None = None) -> float:
        """Runs a program that prints lines of `name value`, and returns one value."""
        lines = self.run(*command, options=options).splitlines()
        return float(dict(line.split() for line in lines)[name])

    def least(self, trials: Mapping[str, Callable[[], float]]) -> dict[str, float]:
        """The least result of each trial. They take turns, so that noise falls on all alike."""
        results = [{name: trial() for name, trial in trials.items()} for _ in range(self.rounds)]
        return {name: min(result[name] for result in results) for name in trials}

    def added(
        self, trial: Callable[[], float], plain: Callable[[], float], unit: Callable[[], float]
    ) -> Cost:
        """Medians over runs. The host's speed changes, so each is set against its neighbours."""
        costs, ratios, before = [], [], unit()
        for _ in range(2 * self.rounds + 1):
            costs.append(trial() - plain())
            after = unit()
            ratios.append(2 * costs[-1] / (before + after))
            before = after
        return Cost(median(costs), median(ratios))

    def paired(
        self, plain: Callable[[], float], other: Callable[[], float], repeats: int = 1
    ) -> tuple[float, float]:
        """For costs that are nearly equal: the median plain one, and ratio of neighbouring runs."""
        pairs = [(plain(), other()) for _ in range(self.rounds * repeats)]
        return median(base for base, _ in pairs), median(cost / base for base, cost in pairs)

    def log_size(self) -> int:
        return sum(path.stat().st_size for path in self.log.iterdir())

    def has_header(self, header: str) -> bool:
        probe = self.folder / "probe.cpp"
        probe.write_text(f"#if __has_include(<{header}>)\nfound\n#endif\n")
        return "found" in self.run(self.compiler, "-E", probe)
