"""Prints each include that points up the project's layers, and each cycle of includes.

Usage: layers.py ROOT. A module is a header with its source file.
"""

import graphlib
import re
import sys
from pathlib import Path

# From the top down. A folder may include the folders of its own layer and of those below it.
HEADERS = ["include/internal", "include/tasktrail", "include/tasktrail/detail"]
RUNTIME = ["api", "tasks registry compiles profiling", "core", "log unwind", "base"]
TOOL = ["cli", "report export", "analysis", "reader", "plugin scan", "rules", "support"]


def allowed_includes():
    """Maps each folder to the folders that it may include."""
    allowed = {}
    for part, names in ("runtime", RUNTIME), ("tool", TOOL):
        layers = [[f"{part}/{name}" for name in layer.split()] for layer in names]
        layers += [[folder] for folder in HEADERS]
        for depth, layer in enumerate(layers):
            for folder in layer:
                allowed[folder] = {lower for below in layers[depth:] for lower in below}
    # The plugin is loaded into the compiler, and brings as little as it can.
    allowed["tool/plugin"].remove("tool/scan")
    return allowed


def includes(root, file):
    """Yields the line number and the path of each file of the project that this one includes."""
    text = (root / file).read_text()
    for number, line in enumerate(text.splitlines(), 1):
        if match := re.match(r'\s*#\s*include\s*["<](.*?)[">]', line):
            for base in file.parent, file.parts[0], "include", "":
                if (path := root / base / match[1]).is_file():
                    yield number, path.resolve().relative_to(root)
                    break


def cycles(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "cycle: " + " -> ".join(str(node) for node in reversed(error.args[1]))


def faults(root):
    allowed = allowed_includes()
    folders, modules = {}, {}

    def folder_of(file):
        return next((str(parent) for parent in file.parents if str(parent) in allowed), None)

    for path in sorted(
        p for part in ("include", "runtime", "tool") for p in root.glob(f"{part}/**/*")
    ):
        file = path.relative_to(root)
        if file.suffix not in (".h", ".cpp"):
            continue
        if not (folder := folder_of(file)):
            yield f"{file}: is in no layer"
            continue
        for line, target in includes(root, file):
            if folder_of(target) not in allowed[folder]:
                yield f"{file}:{line}: {folder} may not include {target}"
            elif folder_of(target) != folder:
                folders.setdefault(folder, set()).add(folder_of(target))
            if file.parts[0] == "runtime" and file.with_suffix("") != target.with_suffix(""):
                modules.setdefault(file.with_suffix(""), set()).add(target.with_suffix(""))
    yield from cycles(folders)
    yield from cycles(modules)


found = list(faults(Path(sys.argv[1]).resolve()))
sys.exit("\n".join(found) or None)
