"""Checks that each hook that an adapter declares has the type that abi.h gives it.

Usage: adapter_hooks.py DETAIL_FOLDER. Adapters may use no macro, so they spell out their
declarations. Both kinds are compiled, and compared as Clang lowers them.
"""

import re
import subprocess
import sys
from pathlib import Path

detail = Path(sys.argv[1])


def lowered(source, function):
    source += f"\nauto *used = &{function};\n"
    command = ["clang++", "-xc++", "-std=c++20", "-S", "-emit-llvm", "-o-", f"-I{detail}", "-"]
    code = subprocess.check_output(command, input=source, text=True)
    declaration = re.search(r"declare (.* @__tasktrail_\w+\(.*\))", code)[1]
    return re.sub("^noundef | noundef", "", declaration)


pattern = (
    r'\[\[gnu::__visibility__\("default"\)\]\][^;(]*?(\w+)\([^;]*?noexcept\s+__asm__\("(\w+)"\);'
)
for adapter in sorted(detail.glob("adapters/*.h")):
    text = adapter.read_text()
    found = list(re.finditer(pattern, text))
    assert len(found) == len(re.findall(r'__asm__\("__tasktrail_(?!on")', text)), adapter
    for match in found:
        source = f'#include "adapters/prelude.h"\nnamespace __tasktrail::own {{ {match[0]} }}'
        own = lowered(source, f"__tasktrail::own::{match[1]}")
        assert own == lowered('#include "abi.h"', match[2]), f"{adapter} declares {own}"
        print(adapter.name, own)
