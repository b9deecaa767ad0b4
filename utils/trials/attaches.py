"""Each window of a busy program has an intact log, in which no work has another's job."""

import os
import random
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from rig import ROOT, Rig

OPTIONS: list[list[str]] = [
    [],
    ["--keep=last", "--max-size=256K"],
    ["--detail=count"],
    ["--stages=work"],
]


def wait_until(child: subprocess.Popen[bytes], condition: Callable[[], bool]) -> None:
    while not condition():
        assert child.poll() is None, "the program has ended"
        time.sleep(0.001)


def attach_once(rig: Rig, child: subprocess.Popen[bytes], seen: Counter[str]) -> None:
    pid = child.pid
    rig.tasktrail("attach", pid, "-o", "log", *random.choice(OPTIONS))
    wait_until(child, lambda: any((rig.folder / "log").iterdir()))
    time.sleep(random.uniform(0, 0.01))
    rig.tasktrail("detach", pid)
    wait_until(child, lambda: ".ttlog" not in Path(f"/proc/{pid}/maps").read_text())
    for note in rig.rows("registry", "log", "--strict"):
        assert note["job"] in (note["key"], None, "(name lost)"), note
        seen["right" if note["job"] == note["key"] else "unattributed"] += 1
    shutil.rmtree(rig.folder / "log")


def run(rig: Rig, rounds: int) -> str:
    sanitize = ["-g1", "-fsanitize=thread"]
    rig.compile(
        *sanitize,
        *("-fPIC", "-shared", "-fno-exceptions", "-DTASKTRAIL_CHECKED", "-o", "runtime.so"),
        *(f"-I{ROOT}/include", f"-I{ROOT}/runtime", rig.build / "runtime/Checked.cpp"),
    )
    program = rig.instrument("serving", *sanitize)
    rig.compile(*sanitize, program, rig.folder / "runtime.so", "-o", "serving")
    seen: Counter[str] = Counter()
    with subprocess.Popen(
        [rig.folder / "serving"],
        env={"TSAN_OPTIONS": "halt_on_error=1", "PATH": os.environ["PATH"]},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:
        assert child.stdout and child.stdout.readline()
        descriptors = len(list(Path(f"/proc/{child.pid}/fd").iterdir()))
        for _ in range(rounds):
            attach_once(rig, child, seen)
        assert len(list(Path(f"/proc/{child.pid}/fd").iterdir())) <= descriptors + 1
    assert child.returncode == 0, child.returncode
    assert seen["right"] > seen["unattributed"], seen
    return (
        f"{rounds} attaches, and no report; {seen['right']} notes had their job, "
        f"{seen['unattributed']} had none, and none had another"
    )
