"""Parses the OTLP lines of stdin with OpenTelemetry's protos, and prints the traces as trees.

A root is followed by its parent's id, if it names one that the lines do not have.
"""

import base64
import json
import sys

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status


def with_plain_ids(fields):
    """OTLP writes ids in hexadecimal, where protobuf's own JSON has base64."""
    for key, size in {"traceId": 16, "spanId": 8, "parentSpanId": 8}.items():
        if key in fields:
            raw = bytes.fromhex(fields[key])
            assert len(raw) == size and any(raw), fields
            fields[key] = base64.b64encode(raw).decode()
    return fields


spans, services = {}, {}
for line in sys.stdin:
    assert len(line) < 1 << 20
    request = ParseDict(json.loads(line, object_hook=with_plain_ids), ExportTraceServiceRequest())
    for resource in request.resource_spans:
        for span in resource.scope_spans[0].spans:
            assert (
                span.span_id not in spans and span.start_time_unix_nano <= span.end_time_unix_nano
            )
            spans[span.span_id] = span
            services[span.span_id] = resource.resource.attributes[0].value.string_value

children = {}
for span in sorted(spans.values(), key=lambda span: span.start_time_unix_nano):
    parent = spans.get(span.parent_span_id)
    assert parent is None or parent.trace_id == span.trace_id
    children.setdefault(parent and parent.span_id, []).append(span)


def show(span, depth):
    values = {each.key: each.value for each in span.attributes}
    words = ["." * depth + services[span.span_id], repr(span.name)]
    words += [values[key].string_value for key in ["tasktrail.job"] if key in values]
    words += [f"{key}={value.int_value}" for key, value in values.items() if ".count." in key]
    words += ["server"] * (span.kind == Span.SPAN_KIND_SERVER)
    words += ["failed"] * (span.status.code == Status.STATUS_CODE_ERROR)
    if not depth and span.parent_span_id:
        words += ["below", span.trace_id.hex(), span.parent_span_id.hex()]
    print(*words)
    for child in children.get(span.span_id, []):
        show(child, depth + 1)


for root in children.get(None, []):
    show(root, 0)
