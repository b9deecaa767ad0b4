"""Prints each flow of a Chrome trace as the slices that it joins, binding it as Perfetto does."""

import json
import sys

events = json.load(sys.stdin)["traceEvents"]
assert all(event["ts"] >= 0 for event in events)


def slice_around(point):
    begun = [
        event
        for event in events
        if event["ph"] == "X"
        and (event["pid"], event["tid"]) == (point["pid"], point["tid"])
        and event["ts"] <= point["ts"]
    ]
    around = [event for event in begun if point["ts"] <= event["ts"] + event["dur"]]
    assert max(begun, key=lambda event: (event["ts"], -event["dur"])) in around
    return min(around, key=lambda event: event["dur"] or float("inf"))["name"]


ends = {event["id"]: event for event in events if event["ph"] == "f"}
for start in (event for event in events if event["ph"] == "s"):
    end = ends.pop(start["id"])
    assert start["ts"] <= end["ts"]
    print(slice_around(start), "->", slice_around(end))
assert not ends
