"""Checks the texts, the numbers or the times that json-values.cpp leaves in JSON."""

import json
import re
import sys

given = sys.stdin.read()
if sys.argv[1] == "texts":
    expected = [
        "a" * at + odd + "a" * (size - at)
        for odd in ['\\"', "\\\\", "\\u001f", "\\u007f", "\\ufffd", "é", " ", "~"]
        for size in range(36)
        for at in range(size + 1)
    ]
    assert re.findall(r'"data":"((?:\\.|[^"\\])*)"', given) == expected
elif sys.argv[1] == "numbers":
    rows = [json.loads(line, parse_int=str) for line in given.splitlines()]
    counters = [row["counters"][0] for row in rows if row["kind"] == "job"]
    assert len(counters) > 90, counters
    for counter in counters:
        assert counter["amount"] == counter["name"], counter
else:
    events = json.loads(given, parse_float=str)["traceEvents"]
    times = [event["ts"] for event in events if event["ph"] == "i"]
    assert [float(time) for time in times] == sorted(float(time) for time in times)
    fractions = [time for time in times if "." in str(time) and "e" not in time]
    assert fractions
    for time in fractions:
        assert time == repr(float(time)), time
