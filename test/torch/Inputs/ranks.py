"""Prints a log as a terminal shows it when two ranks write at once."""

import sys

prefix, path = sys.argv[1:]
with open(path, encoding="utf-8") as log:
    for line in log:
        for rank in (0, 1):
            print(prefix.format(rank) + line, end="")
