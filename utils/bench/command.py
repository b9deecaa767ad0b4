"""What `run` and `soak` share: the tasktrail to measure, and the table that they print."""

import subprocess
from pathlib import Path

from harness import HERE, Row

LAYOUT = "{:<58} {:>10} {:>10}  {:<14} {:>8} {:>7}  {}"


def number(value: float | None) -> str:
    if value is None:
        return ""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3f}" if abs(value) < 2 else f"{value:.3g}"


def show(row: Row) -> None:
    target = ""
    if row.at_most is not None:
        target = f"<= {row.at_most:g}"
    elif row.at_least is not None:
        target = f">= {row.at_least:g}"
    floor = f"{row.over_floor:.1f}x" if row.over_floor else ""
    note = " ".join(filter(None, ["MISSED" if row.missed() else "", row.note]))
    cells = (row.work, number(row.value), number(row.tenfold), row.unit, target, floor, note)
    print(LAYOUT.format(*cells).rstrip(), flush=True)


def build_tasktrail() -> Path:
    command = [str(HERE.parent / "build"), "22", "bench"]
    return Path(subprocess.check_output(command, text=True).strip())


def show_heading() -> None:
    print(LAYOUT.format("WORK", "FIGURE", "AT 10x", "UNIT", "TARGET", "/FLOOR", "").rstrip())
