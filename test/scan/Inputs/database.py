"""Usage: database.py COMPILER [FLAG...] -- FILE...

Writes a compile_commands.json in the current folder.
"""

import json
import os
import sys

split = sys.argv.index("--")
command, files = sys.argv[1:split], sys.argv[split + 1 :]
entries = [
    {"directory": os.getcwd(), "file": file, "arguments": [*command, "-c", file, "-o", "out.o"]}
    for file in files
]
with open("compile_commands.json", "w") as output:
    json.dump(entries, output)
