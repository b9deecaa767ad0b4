"""Configures lit. The substitutions are described in docs/testing.md."""

import os
import subprocess
import sys
from pathlib import Path

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
source, build = Path(config.tasktrail_source), Path(config.tasktrail_build)

# Any lit.local.cfg may import features.py.
sys.path.insert(0, str(source / "test"))
from features import declare, libcxx_flags  # noqa: E402

config.name = "tasktrail"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.available_features.add(f"clang-{config.llvm_major}")

# A hung test must fail, not stall the run.
if lit_config.maxIndividualTestTimeIsSupported[0] and not lit_config.maxIndividualTestTime:
    lit_config.maxIndividualTestTime = 900

# The extras come last on both paths, so that they hide nothing of the system's.
extras = Path(os.environ.get("TASKTRAIL_EXTRAS", source / "build-extras")).absolute()
config.extras = str(extras)
config.extra_includes = [f"-idirafter{extras}/include"] if extras.is_dir() else []
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin, os.environ["PATH"], str(extras / "bin")]
)


def ask_llvm(*options):
    command = [f"{config.llvm_bin}/llvm-config", *options]
    return " ".join(subprocess.check_output(command, text=True).split())


llvm_include = f"-isystem {ask_llvm('--includedir')}"
llvm_link = f"{ask_llvm('--ldflags', '--libs')} -Wl,-rpath,{ask_llvm('--libdir')}"
include = " ".join([f"-I{source}/test", f"-idirafter{source}/include", *config.extra_includes])
plugin = f"-fplugin={build}/lib/tasktrail.so -I{build}/include"
# Programs load the build of the runtime that asserts its invariants.
link = f"-L{build}/lib -Wl,-rpath,{build}/lib/checked -ltasktrail"

# With --param=target=aarch64-linux-gnu, programs are built for that and run under qemu-user.
target = lit_config.params.get("target")
driver = ""
if target:
    config.test_exec_root += f"-{target}"
    driver = f"bash {source}/test/Inputs/emulated.sh {target} "
    link = f"-L{build}/lib/{target} -Wl,-rpath,{build}/lib/{target} -ltasktrail"

libcxx = " ".join(libcxx_flags(source, config.llvm_major))
config.substitutions += [
    ("%build_c", f"{driver}clang -pthread {include} {plugin} {link}"),
    ("%build_dir", str(build)),
    ("%build", f"{driver}clang++ -std=c++20 -pthread {include} {plugin} {link}"),
    ("%compile", f"clang++ -std=c++20 -c {include} {plugin}"),
    ("%figures", f"python3 {source}/test/Inputs/figures.py"),
    ("%libcxx", libcxx),
    ("%llvm_include", llvm_include),
    ("%llvm", f"{llvm_include} {llvm_link}"),
    ("%notes", f"python3 {source}/test/Inputs/notes.py %t.log"),
    ("%plain", f"clang++ -std=c++20 -pthread {include}"),
    ("%record", "rm -rf %t.log && tasktrail run -o %t.log"),
    ("%root", str(source)),
    ("%rows", f"python3 {source}/test/Inputs/rows.py"),
    ("%sample", f"{source}/test/log/Inputs/version-1.ttlog"),
    ("%strict", "-Wall -Wextra -Werror -fverify-intermediate-code"),
    ("%unpack", "rm -rf %t && split-file %s %t && cd %t"),
]

if not target:
    declare(config, "asan", flags="-fsanitize=address,undefined")
    declare(config, "tsan", flags="-fsanitize=thread")
    declare(config, "strace", program="strace")
declare(config, "gcc", program="gcc g++")
declare(config, "libc++", header="thread", flags=libcxx)
