"""Usage: ranks.py FOLDER. Writes the TORCH_TRACE logs of four ranks that disagree."""

import hashlib
import json
import sys
from pathlib import Path


def artifact(rank, name, body, frame=0):
    payload = json.dumps(body)
    record = {"artifact": {"name": name, "encoding": "json"}, "rank": rank}
    if frame is not None:
        record |= {"frame_id": frame, "frame_compile_id": 0}
    record["has_payload"] = hashlib.md5(payload.encode()).hexdigest()
    return f"V0102 03:04:05.000000 {rank + 7} a.py:1] {json.dumps(record)}\n\t{payload}\n"


for rank in range(4):
    schedule = ["all_reduce", "broadcast" if rank == 1 else "all_gather"]
    tensor = {"shape": [8, 4 if rank == 2 else 2], "dtype": "float16"}
    operation = {"name": "mm", "estimated_runtime_ns": rank, "outputs": [tensor]}
    order = [{"compile_id": name} for name in (["1/0", "0/0"] if rank == 0 else ["0/0", "1/0"])]
    lines = [
        artifact(rank, "inductor_collective_schedule", schedule),
        artifact(rank, "inductor_runtime_and_tensor_meta", {"ops": [operation]}),
        artifact(rank, "fx_graph_cache_hit" if rank == 3 else "fx_graph_cache_miss", {}, frame=1),
        artifact(rank, "graph_execution", {"graph_execution_order": order}, frame=None),
    ]
    # The rank that found the graph in its cache logs no schedule for it.
    if rank != 3:
        lines.append(artifact(rank, "inductor_collective_schedule", ["barrier"], frame=1))
    Path(sys.argv[1], f"dedicated_log_torch_trace_rank_{rank}.log").write_text("".join(lines))
