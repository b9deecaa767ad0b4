"""A killed ring reads, and has all of each thread's newest requests, whole."""

import random
import shutil
import struct
import subprocess
import time
from typing import Any

from rig import Rig


def check_jobs(rig: Rig, summary: dict[str, Any], served: tuple[int, ...]) -> int:
    """Returns how many the log has."""
    texts = {row["job"]: len(row["data"]) for row in rig.rows("events", "log")}
    steps: list[list[int]] = [[] for _ in served]
    for job in rig.rows("jobs", "log"):
        if job["start_ns"] <= summary["overwritten_ns"]:
            continue
        thread, step = map(int, job["name"].split("-"))
        if step > served[thread]:
            assert step == served[thread] + 1, (job, served)
            continue
        steps[thread].append(step)
        assert (job["state"], job["tasks"], job["step"]) == ("done", 2, step), job
        assert texts.get(job["name"]) == (None if step % 61 else step % 3000), job
    for found, last in zip(steps, served, strict=True):
        assert sorted(found) == list(range(last + 1 - len(found), last + 1)), (found, last)
    return sum(map(len, steps))


def kill_once(rig: Rig, size: int, threads: int) -> int:
    shutil.rmtree(rig.folder / "log", ignore_errors=True)
    counts = rig.folder / "counts"
    counts.write_bytes(bytes(4096))

    def served() -> tuple[int, ...]:
        return struct.unpack_from(f"{threads}q", counts.read_bytes())

    # A request takes more than 32 bytes.
    goal = random.randint(size // 32, size // 8)
    options = {"TASKTRAIL_OPTIONS": f"dir=log:keep=last:max_size={size}:callers=0"}
    command = ["./wrapping", "counts", str(threads)]
    with subprocess.Popen(command, cwd=rig.folder, env=options) as child:
        try:
            while sum(served()) < goal:
                assert child.poll() is None
                time.sleep(0.0002)
        finally:
            child.kill()

    (log,) = (rig.folder / "log").iterdir()
    assert log.stat().st_size <= size
    (summary,) = rig.rows("summary", "log")
    assert summary["problems"] == {"unclean_exit": 1}, summary
    assert summary["overwritten_ns"] > 0 and summary["registrations"] == 1, summary
    assert summary["unfinished"]["oldest"][0]["job"] == "ancient", summary
    # Besides two tasks a request, there are threads, and the request that never finishes.
    least = 2 * sum(served()) + threads + 3 + sum(served()[2:3]) // 50
    assert 0 <= summary["spawned"] - least <= 2 * threads + 1, (summary, served())
    return check_jobs(rig, summary, served())


def run(rig: Rig, rounds: int) -> str:
    runtime = rig.build / "lib/checked"
    program = rig.instrument("wrapping", "-O1")
    rig.compile(program, "-o", "wrapping", runtime / "libtasktrail.so", f"-Wl,-rpath,{runtime}")
    costs = []
    for _ in range(rounds):
        size = random.randint(64, 160) << 10
        kept = kill_once(rig, size, threads=random.randint(1, 6))
        assert kept > size // 512, f"only {kept} requests in {size} bytes"
        costs.append(size // kept)
    costs.sort()
    return (
        f"{rounds} kills, and every log matched; bytes of max_size for each request kept: "
        f"median {costs[len(costs) // 2]}, most {costs[-1]}"
    )
