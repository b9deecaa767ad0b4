"""Usage: grow.py LOG NEW. Writes the log as a later release might have."""

import random
import struct
import sys
from pathlib import Path

import ttlog


def with_trailing_fields(records):
    """For chunks in which every record has a length of one byte."""
    grown = b""
    while records:
        tag, size = records[:2]
        if size >= 120:
            return grown + records
        # Two null texts come first, for the fields that a job's record may leave out.
        grown += bytes([tag, size + 5]) + records[2 : 2 + size] + b"\x01\x01\x85\x01\x07"
        records = records[2 + size :]
    return grown


def with_longer_rows(rows):
    grown = struct.pack("<HH12x", 999, 16)
    while rows:
        kind, size = struct.unpack_from("<HH", rows)
        grown += struct.pack("<HH", kind, size + 8) + rows[4:size] + b"\xff" * 8
        rows = rows[size:]
    return grown


original = Path(sys.argv[1]).read_bytes()
parts = list(ttlog.chunks(original))
# An unknown kind, whose time is that of the record before it.
unknown = b"\xf0\x04\x00abc"
for chunk in parts:
    if chunk.kind == ttlog.TABLE:
        chunk.records = with_longer_rows(chunk.records)
    elif chunk.kind == ttlog.LANE:
        chunk.records = unknown + chunk.records + unknown
        chunk.summary += b"\xee" * 16
    else:
        chunk.records = unknown + with_trailing_fields(chunk.records)
parts.append(ttlog.Chunk(99, 0, 0, len(parts) + 1, b"", b"\xff" * 100))
random.Random(1).shuffle(parts)
ttlog.write(sys.argv[2], original, parts)
