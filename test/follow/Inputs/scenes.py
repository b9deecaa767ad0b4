"""Runs each scene in a folder of its own, beside the program `server`."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from live import Follower, Server, until


def exported(*flags):
    text = subprocess.check_output(["tasktrail", "export", "log", "--to=jsonl", *flags])
    return [json.loads(line) for line in text.splitlines()]


def assert_same(rows, expected):
    def canonical(rows):
        for row in rows:
            row.get("counters", []).sort(key=str)
        # These are given before their process has ended, and say so.
        rows = [json.dumps(row) for row in rows if row["kind"] not in ("process", "caveat")]
        return set(rows), len(rows)

    (got, count), (wanted, wanted_count) = canonical(rows), canonical(expected)
    assert got == wanted, (sorted(got - wanted)[:3], sorted(wanted - got)[:3])
    assert count == wanted_count


def trace_events(path):
    """Flows are numbered in the order of reading."""
    events = json.loads(Path(path).read_text())["traceEvents"]
    return sorted(json.dumps(event | {"id": 0}) for event in events)


def every_record_is_as_a_later_reader_finds_it():
    server = Server("--clock=monotonic")
    follower = Follower("export", "--to=jsonl")
    trace = Follower("export", "--to=perfetto", "-o", "followed.json")
    for round in range(3):
        server.do("mixed", count=200)
        server.do("slow", f"slow{round}", 15)
        follower.wait_for(kind="job", job=f"slow{round}")
        server.do("open")
    for command in "hang", "drop", "await":
        server.do(command, command)
    server.end()
    follower.end()
    assert_same(follower.rows, exported())
    trace.end()
    subprocess.check_call(["tasktrail", "export", "log", "--to=perfetto", "-o", "later.json"])
    assert trace_events("followed.json") == trace_events("later.json")
    states = {row["job"]: row["state"] for row in follower.rows if row["kind"] == "job"}
    assert [states[name] for name in ("hang", "drop", "await")] == [
        "blocked",
        "pending",
        "suspended",
    ]


def a_long_backlog_keeps_suspended_jobs_open():
    server = Server("--clock=monotonic")
    server.do("await", "patient")
    server.do("quick", "a-name-that-takes-some-room-in-the-log-" * 4, 12000)
    server.do("open")
    server.end()
    follower = Follower("jobs", "--job=patient")
    assert follower.end() == ""
    (job,) = follower.rows
    (expected,) = [row for row in exported("--job=patient") if row["kind"] == "job"]
    assert job["wall_ns"] == expected["wall_ns"] and job["tasks"] == 1, job


def only_slow_jobs_keep_their_events():
    server = Server()
    follower = Follower("events", "--slower-than=300ms")
    server.do("slow", "slow", 31)
    server.do("quick", "quick", 100)
    follower.wait_for(job="slow", kind="begun", data="slow")
    server.end()
    follower.end()
    assert len(follower.rows) < 50, follower.rows


def a_hung_job_proves_slow_in_a_quiet_process():
    server = Server()
    follower = Follower("export", "--to=jsonl", "--slower-than=300ms")
    server.do("hang", "hang")
    follower.wait_for(kind="event", job="hang")
    server.end()
    follower.end()
    assert any(row["kind"] == "wait" and row["running"] for row in follower.rows), follower.rows


def new_logs_are_followed_while_the_run_lasts():
    server = Server(command=["sh", "-c", "head -1 | ./server; sleep 0.3; ./server"])
    follower = Follower("jobs")
    first = follower.wait_for(name="first0")
    server.do("slow", "second", 3)
    second = follower.wait_for(name="second")
    assert second["pid"] != first["pid"] and second["other_counters"] == {"steps": 3}, second
    server.end()
    assert follower.end() == ""


def a_killed_process_ends_the_follower():
    server = Server()
    follower = Follower("jobs", "--strict")
    server.do("hang", "hang")
    os.kill(follower.wait_for(name="first0")["pid"], signal.SIGKILL)
    assert "[unclean_exit]" in follower.end(status=1)
    assert follower.rows[-1]["state"] in ("blocked", "running"), follower.rows


def an_interrupt_gives_the_unfinished_jobs():
    server = Server()
    server.do("await", "await")
    follower = Follower("jobs")
    follower.wait_for(name="first0")
    follower.process.send_signal(signal.SIGINT)
    assert follower.end() == ""
    assert [row["state"] for row in follower.rows] == ["done", "suspended"]
    server.end()


def a_ring_loses_nothing_until_it_overtakes():
    server = Server("--keep=last", "--max-size=256K")
    server.do("await", "patient")
    follower = Follower("jobs")
    name = "request-" * 20
    for _ in range(12):
        served = server.do("quick", name, 300)
        follower.wait_for(name=f"{name}{served - 1}")
    assert len({row["name"] for row in follower.rows}) == len(follower.rows) == served
    follower.freeze()
    served = server.do("quick", name, 6000)
    follower.thaw()
    follower.wait_for(name=f"{name}{served - 1}")
    late = Follower("jobs")
    late.wait_for(name=f"{name}{served - 1}")
    server.do("open")
    server.end()
    assert "[overtaken]" in follower.end() and late.end() == ""
    for rows in follower.rows, late.rows:
        assert len({row["name"] for row in rows}) == len(rows) < served
        assert {(row["state"], row["tasks"]) for row in rows} == {("done", 1)}
    early, adopted = (next(r for r in f.rows if r["name"] == "patient") for f in (follower, late))
    assert abs(early["wall_ns"] / adopted["wall_ns"] - 1) < 0.01


def metrics_are_replaced_and_never_fall():
    server = Server()
    server.do("await", "await")
    follower = Follower("export", "--to=prometheus", "-o", "shop.prom")
    until(Path("shop.prom").exists)
    seen = {}

    def look():
        lines = Path("shop.prom").read_text().splitlines()
        assert lines[-1].startswith("# TYPE tasktrail_problems_total"), lines[-1]
        now = {line.rsplit(" ", 1)[0]: float(line.split()[-1]) for line in lines if line[0] != "#"}
        assert all(now[name] >= value for name, value in seen.items() if "unfinished" not in name)
        seen.update(now)
        return now.get('tasktrail_job_duration_seconds_count{group="app::request"}')

    served = server.do("quick", "quick", 500)
    until(lambda: look() == served)
    assert seen['tasktrail_jobs_unfinished{group="coroutine"}'] == 1
    server.do("open")
    served = server.do("quick", "quick", 500)
    server.end()
    follower.end()
    assert look() == served and seen['tasktrail_jobs_unfinished{group="coroutine"}'] == 0
    assert sum(value for name, value in seen.items() if "stage_tasks" in name) == served + 1 + 3
    assert sorted(os.listdir()) == ["log", "server", "shop.prom", "tasktrail-logs"]


def crashed_server():
    """Leaves a log with the unfinished job `lost`."""
    server = Server()
    server.do("hang", "lost")
    (process,) = [row for row in exported() if row["kind"] == "process"]
    os.kill(process["pid"], signal.SIGKILL)
    server.process.wait()


def run(*command):
    return subprocess.run(["tasktrail", *command], capture_output=True, text=True, check=False)


def forever_outlasts_a_restart():
    crashed_server()
    os.mkfifo("log/pipe.ttlog")
    jobs = Follower("jobs", "--forever")
    metrics = Follower("export", "--forever", "--to=prometheus", "-o", "shop.prom")
    jobs.wait_for(name="lost")
    until(Path("shop.prom").exists)
    server = Server()
    server.do("quick", "again", 2)
    server.end()
    jobs.wait_for(name="again2")
    until(lambda: '_count{group="app::request"} 4\n' in Path("shop.prom").read_text())
    for follower in jobs, metrics:
        assert follower.process.poll() is None
        follower.process.terminate()
        assert "pipe" not in follower.end()


def a_dead_process_is_not_taken_for_the_present():
    crashed_server()
    check = ["stuck", "log", "--older-than=0s", "--live"]
    assert "lost" in run("top", "log").stdout
    down = run(*check)
    assert down.returncode == 2 and "no running process" in down.stderr, down
    server = Server("--keep=last", "--max-size=256K")
    assert run(*check).returncode == 0 and run(*check[:-1]).returncode == 1
    server.do("await", "patient")
    stuck = run(*check)
    assert stuck.returncode == 1, stuck
    for text in stuck.stdout, run("top", "log").stdout:
        assert "patient" in text and " lost " not in " ".join(["", *text.split()]), text
    server.end()


def a_rate_is_of_the_time_that_the_ring_holds():
    server = Server("--keep=last", "--max-size=256K", "--clock=monotonic")
    server.do("slow", "early", 100)
    server.do("quick", "request-" * 20, 6000)
    server.end()
    summary = json.loads(run("summary", "log", "--format=jsonl").stdout)
    held = (summary["wall_ns"] - summary["overwritten_ns"]) / 1e9
    frame = run("top", "log").stdout
    rate = next(line.split()[1] for line in frame.splitlines() if line.startswith("app::request"))
    assert abs(float(rate.replace(",", "")) * held / summary["jobs"] - 1) < 0.1, (frame, summary)


def gaps_are_not_warned_of_one_by_one():
    server = Server("--keep=last", "--max-size=64K")
    began = time.monotonic()
    follower = Follower("jobs", "--job=first0,mark*")
    follower.wait_for(name="first0")
    for _ in range(8):
        follower.freeze()
        server.do("quick", "request-" * 20, 600)
        served = server.do("quick", "mark", 1)
        follower.thaw()
        follower.wait_for(name=f"mark{served - 1}")
    server.end()
    assert 1 <= follower.end().count("[overtaken]") <= 1 + time.monotonic() - began


top = Path.cwd()
for scene in [
    every_record_is_as_a_later_reader_finds_it,
    a_long_backlog_keeps_suspended_jobs_open,
    only_slow_jobs_keep_their_events,
    a_hung_job_proves_slow_in_a_quiet_process,
    new_logs_are_followed_while_the_run_lasts,
    a_killed_process_ends_the_follower,
    an_interrupt_gives_the_unfinished_jobs,
    a_ring_loses_nothing_until_it_overtakes,
    metrics_are_replaced_and_never_fall,
    forever_outlasts_a_restart,
    a_dead_process_is_not_taken_for_the_present,
    a_rate_is_of_the_time_that_the_ring_holds,
    gaps_are_not_warned_of_one_by_one,
]:
    print(scene.__name__, flush=True)
    (top / scene.__name__).mkdir()
    os.chdir(top / scene.__name__)
    Path("server").symlink_to(top / "server")
    scene()
