"""Lets a lit.local.cfg say what its tests need of the machine.

    from features import declare
    declare(config, "tbb", header="tbb/task_group.h", library="tbb")

A test then says `REQUIRES: tbb`. docs/testing.md has the details.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any


def why_not_built(config: Any, header: str, library: str, flags: str) -> str:
    """Returns "" if a small program can use these, and else what is wrong."""
    # Finding a header is far cheaper than parsing it, and enough unless flags change it.
    source = f"#if !__has_include(<{header}>)\n#error there is no header <{header}>\n#endif\n"
    if flags:
        source += f"#include <{header}>\n"
    command = [f"{config.llvm_bin}/clang++", "-xc++", "-", "-o", "/dev/null"]
    command += [*config.extra_includes, *flags.split()]
    command += [f"-l{name}" for name in library.split()]
    if not library and not flags:
        command.append("-fsyntax-only")
    done = subprocess.run(
        command,
        input=(source if header else "") + "int main() {}",
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode == 0:
        return ""
    return done.stderr.partition("\n")[0].rpartition("error: ")[2] or "the compiler failed"


def declare(
    config: Any,
    feature: str,
    *,
    header: str = "",
    library: str = "",
    flags: str = "",
    program: str = "",
) -> bool:
    """Makes `feature` available if all that is named is there, or says why not.

    `library` and `program` may each hold several names, separated by spaces.
    """
    path = config.environment["PATH"]
    absent = [name for name in program.split() if not shutil.which(name, path=path)]
    reason = f"there is no program '{absent[0]}'" if absent else ""
    if not reason and (header or library or flags):
        reason = why_not_built(config, header, library, flags)
    return declare_unless(config, feature, reason)


def declare_unless(config: Any, feature: str, reason: str) -> bool:
    """Makes `feature` available, unless there is a reason to print instead."""
    if reason:
        print(f"note: skipping the tests that require '{feature}': {reason}", file=sys.stderr)
    else:
        config.available_features.add(feature)
    return not reason


def libcxx_flags(source: Path, major: str) -> list[str]:
    """The flags for the libc++ that utils/install-packages unpacks, or else the system's."""
    unpacked = source / f"build-libcxx-{major}/usr/lib/llvm-{major}"
    flags = ["-lc++abi"]
    if unpacked.is_dir():
        headers = f"-stdlib++-isystem{unpacked}/include/c++/v1"
        flags = [headers, f"-L{unpacked}/lib", "-static-libstdc++"]
    return ["--start-no-unused-arguments", "-stdlib=libc++", *flags, "--end-no-unused-arguments"]
