"""Usage: spoil.py LOG NEW. Damages the lane chunks that cannot concern the last job."""

import struct
import sys
from pathlib import Path

import ttlog

data = bytearray(Path(sys.argv[1]).read_bytes())
lanes = [chunk for chunk in ttlog.chunks(data) if chunk.kind == ttlog.LANE]
greatest = {chunk.offset: struct.unpack_from("<Q", chunk.summary, 16)[0] for chunk in lanes}
for chunk in lanes:
    if greatest[chunk.offset] < max(greatest.values()):
        data[chunk.offset + ttlog.CHUNK_HEADER + len(chunk.summary)] ^= 0xFF
Path(sys.argv[2]).write_bytes(data)
