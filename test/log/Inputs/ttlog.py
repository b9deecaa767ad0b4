"""Takes a sealed log of format 2 apart and puts it together again, from the format's text alone."""

import struct
from dataclasses import dataclass
from pathlib import Path

HEADER, CHUNK_HEADER = 512, 48
CATALOG, REGISTRY, LANE, JOBS, TABLE = 2, 3, 4, 6, 7
FIELDS = struct.Struct("<4sHHIIQIIIIQ")


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


@dataclass
class Chunk:
    kind: int
    lane: int
    base: int
    sequence: int
    # The rest of the chunk's header, and its records.
    summary: bytes
    records: bytes
    offset: int = 0

    def pack(self):
        header = CHUNK_HEADER + len(self.summary)
        size = -(-(header + len(self.records)) // 64) * 64
        fixed = (b"TTCK", self.kind, header, size, self.lane, self.base)
        check = crc32c(struct.pack("<4sHHIIQ", *fixed)) ^ self.sequence
        body = self.summary + self.records
        rest = (check, len(self.records), crc32c(body), 0x4C414553, self.sequence)
        return (FIELDS.pack(*fixed, *rest) + body).ljust(size, b"\0")


def chunks(data):
    offset = HEADER
    while offset < len(data):
        _, kind, header, size, lane, base, _, used, _, _, sequence = FIELDS.unpack_from(
            data, offset
        )
        start = offset + header
        summary, records = data[offset + CHUNK_HEADER : start], data[start : start + used]
        yield Chunk(kind, lane, base, sequence, summary, records, offset)
        offset += size


def write(path, original, parts):
    header = bytearray(original[:HEADER])
    body = b"".join(chunk.pack() for chunk in parts)
    struct.pack_into("<Q", header, 80, HEADER + len(body))
    struct.pack_into("<I", header, 356, crc32c(header[72:356]))
    Path(path).write_bytes(header + body)
