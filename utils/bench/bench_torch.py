"""Reading a TORCH_TRACE log, against md5sum on the same file."""

import hashlib
import json
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import SCALES, Bench, Row

COMPILES = 200


def record(kind: str, body: object, frame: int | None = None, payload: str | None = None) -> str:
    fields = {kind: body}
    if frame is not None:
        fields |= {"frame_id": frame, "frame_compile_id": 0, "attempt": 0}
    if payload is not None:
        fields["has_payload"] = hashlib.md5(payload.encode()).hexdigest()
    line = f"V0314 09:26:53.589793 4242 torch/_dynamo/utils.py:90] {json.dumps(fields)}\n"
    return line + "".join(f"\t{text}\n" for text in (payload or "").splitlines())


def one_compile(frame: int) -> str:
    """About 100 KB in 60 records: many small events, and a few long payloads."""
    stack = [{"line": 10 + n, "name": f"layer_{n}", "filename": 0} for n in range(25)]
    graph = "\n".join(f"    add_{n} = torch.ops.aten.add(mul_{n}, bias_{n})" for n in range(250))
    metrics = {f"metric_{n}": n for n in range(100)} | {"entire_frame_compile_time_s": 0.5}
    records = [record("dynamo_start", {"stack": stack}, frame)]
    for number in range(50):
        event = {"name": f"pass_{number // 2}", "ts": 1.7e15, "ph": "BE"[number % 2], "pid": 0}
        records.append(record("chromium_event", {}, frame, json.dumps(event, indent=0)))
    records += [record("aot_forward_graph", {}, frame, graph) for _ in range(7)]
    records.append(record("describe_tensor", {"id": 0, "size": [64, 512]}, frame))
    records.append(record("compilation_metrics", metrics, frame))
    return "".join(records)


def write_log(path: Path, compiles: int) -> None:
    with path.open("w") as log:
        log.write(record("str", ["model.py", 0]))
        log.writelines(map(one_compile, range(compiles)))


def measure(bench: Bench) -> Iterator[Row]:
    def seconds(*command: object) -> float:
        start = time.perf_counter()
        bench.run(*command)
        return time.perf_counter() - start

    log = bench.folder / "torch.log"
    ratios = []
    for scale in SCALES:
        write_log(log, COMPILES * scale)
        best = bench.least(
            {
                "md5sum": partial(seconds, "md5sum", log),
                "summary": partial(seconds, bench.tool, "summary", "--strict", log),
            }
        )
        ratios.append(best["md5sum"] / best["summary"])
    note = f"{log.stat().st_size / best['summary'] / 1e6:.0f} MB/s"
    log.unlink()
    work = "TORCH_TRACE read by summary, against md5sum's speed"
    yield Row(work, ratios[0], "x", ratios[1], at_least=0.5, note=note)
