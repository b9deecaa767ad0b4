"""Builds a trial's program, and runs tasktrail on its logs."""

import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "test/production/Inputs"


@dataclass
class Rig:
    build: Path
    folder: Path

    def tasktrail(self, *arguments: object) -> str:
        command = [str(word) for word in (self.build / "bin/tasktrail", *arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{shlex.join(command)}: {done.stderr}"
        return done.stdout

    def rows(self, *arguments: object) -> list[dict[str, Any]]:
        listing = self.tasktrail(*arguments, "--format=jsonl")
        return [json.loads(line) for line in listing.splitlines()]

    def compile(self, *arguments: object) -> None:
        """With the compiler alone."""
        compiler = self.tasktrail("flags", "--compiler").strip()
        words = [compiler, "-std=c++20", "-pthread", "-Qunused-arguments", *map(str, arguments)]
        subprocess.run(words, cwd=self.folder, check=True)

    def instrument(self, name: str, *flags: str) -> str:
        """Returns the object's name."""
        plugin = shlex.split(self.tasktrail("flags"))
        self.compile("-c", *flags, *plugin, f"-I{ROOT}/test", PROGRAMS / f"{name}.cpp")
        return f"{name}.o"
