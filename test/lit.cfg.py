"""Configures lit. The substitutions are described in docs/testing.md."""

import os
from pathlib import Path

import lit.formats

config = globals()["config"]
source, build = Path(config.tasktrail_source), Path(config.tasktrail_build)

config.name = "tasktrail"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin, os.environ["PATH"]]
)
config.available_features.add(f"clang-{config.llvm_major}")

include = f"-I{source}/test"
plugin = f"-fplugin={build}/lib/tasktrail.so -I{build}/include"
link = f"-L{build}/lib -Wl,-rpath,{build}/lib -ltasktrail"
config.substitutions += [
    ("%build_c", f"clang -pthread {include} {plugin} {link}"),
    ("%build_dir", str(build)),
    ("%build", f"clang++ -std=c++20 -pthread {include} {plugin} {link}"),
    ("%compile", f"clang++ -std=c++20 -c {include} {plugin}"),
    ("%plain", f"clang++ -std=c++20 -pthread {include}"),
    ("%record", "rm -rf %t.log && tasktrail run -o %t.log"),
    ("%root", str(source)),
]
