"""The runtime's memory as a run grows, and the size of its code."""

from collections.abc import Iterator

from harness import SCALES, Bench, Row
from peers import TASKS


def measure(bench: Bench) -> Iterator[Row]:
    tasks, header = bench.build("tasks.cpp"), bench.build("header.cpp")
    plain = bench.figure("peak_kb", bench.build("tasks.cpp", plain=True), "tasks", TASKS)
    for work, program, mode, options in (
        ("1 million traced tasks", tasks, "tasks", ""),
        ("1 million jobs with no log", header, "job", None),
    ):
        # The kernel maps the log in pieces whose size varies from run to run.
        base, large = (
            max(
                bench.figure("peak_kb", program, mode, TASKS * scale, options=options)
                for _ in range(bench.rounds)
            )
            for scale in SCALES
        )
        yield Row(f"Peak memory over plain, {work}", base - plain, "KB", large - plain)
        yield Row("  at ten times as many", large / base, "of that peak", at_most=1.1)

    library = next(bench.prefix.glob("lib*/libtasktrail.so"))
    sections = [line.split() for line in bench.run("size", "-A", library).splitlines()]
    text = next(int(fields[1]) for fields in sections if fields[:1] == [".text"])
    read_only = int(bench.run("size", library).splitlines()[1].split()[0])
    note = f"{read_only / 1024:.0f} KB with unwind tables, constants and symbols"
    yield Row("The runtime's .text section", text / 1024, "KB", at_most=96, note=note)
