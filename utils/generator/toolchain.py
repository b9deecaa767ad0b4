"""Builds and runs a generated program, with tasktrail and without."""

import json
import os
import runpy
import shlex
import subprocess
from pathlib import Path
from typing import Any

from pieces import ROOT, Program, gives

Rows = list[dict[str, Any]]
Done = subprocess.CompletedProcess[str]

COMMON_FLAGS = [
    *("-pthread", "-fuse-ld=lld", "-Qunused-arguments", "-Wall", "-Wextra"),
    *("-ferror-limit=0", "-ftemplate-backtrace-limit=0", "-fno-caret-diagnostics"),
    *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    # Calls in place of inline checks take far less time to compile.
    "-fsanitize-address-outline-instrumentation",
]
# It is there to end a hang, however loaded the machine is.
RUN_SECONDS = 120


def execute(command: list[str], folder: Path, **variables: str) -> Done:
    inherited = {name: value for name, value in os.environ.items() if name != "TASKTRAIL_OPTIONS"}
    return subprocess.run(
        command,
        cwd=folder,
        env=inherited | variables,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


class Toolchain:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.compiler = self.tasktrail(self.prefix, "flags", "--compiler").strip()
        self.plugin = shlex.split(self.tasktrail(self.prefix, "flags"))
        major = execute([self.compiler, "-dumpversion"], prefix).stdout.partition(".")[0]
        self.libcxx = runpy.run_path(str(ROOT / "test/features.py"))["libcxx_flags"](ROOT, major)

    def has_libcxx(self) -> bool:
        command = [self.compiler, *self.libcxx, "-E", "-xc++", "-include", "version", os.devnull]
        return execute(command, self.prefix).returncode == 0

    def tasktrail(self, folder: Path, *arguments: str) -> str:
        done = execute([str(self.prefix / "bin/tasktrail"), *arguments], folder)
        if done.returncode:
            raise RuntimeError(f"tasktrail {shlex.join(arguments)} in {folder}: {done.stderr}")
        return done.stdout

    def rows(self, folder: Path, *arguments: str) -> Rows:
        return [json.loads(line) for line in self.tasktrail(folder, *arguments).splitlines()]

    def build_command(self, program: Program, name: str) -> str:
        """A shell command that builds `plain` or `traced`."""
        words = [self.compiler, *COMMON_FLAGS, *(self.plugin if name == "traced" else [])]
        words += [flag for piece in program.flags for flag in piece.text("flags").split()]
        words += self.libcxx if gives(program.flags, "libc++") else []
        compiler = shlex.join(words)
        if not gives(program.flags, "precompiled"):
            return f"{compiler} program.cpp -o {name}"
        header = f"{compiler} -c -fpch-instantiate-templates -xc++-header headers.h -o headers.pch"
        return f"{header} && {compiler} -include-pch headers.pch program.cpp -o {name}"

    def build(self, program: Program, name: str, folder: Path) -> Done:
        return execute(["sh", "-c", self.build_command(program, name)], folder)

    def run(self, name: str, cases: list[int], folder: Path, log: str = "") -> Done:
        options = {"TASKTRAIL_OPTIONS": f"dir={log}:start=now:callers=0"} if log else {}
        command = ["timeout", str(RUN_SECONDS), f"./{name}", *map(str, cases)]
        return execute(command, folder, ASAN_OPTIONS="symbolize=0", **options)
