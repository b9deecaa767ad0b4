"""Tries one program: compares its two builds and three runs, and checks its log.

A fault is narrowed to one case: by the lines that a diagnostic names, or else by halving.
"""

import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import sources
from pieces import Case, Piece, Program, gives
from toolchain import Done, Rows, Toolchain

# A spawn may pass through a few calls that rules name. Work that is requeued passes through 21.
MOST_TASKS_AROUND_A_CALL = 3
# The generator's own fault: the plain program does not build, or does not run cleanly.
INVALID = "invalid"


@dataclass
class Fault:
    kind: str
    detail: str
    # It has one case, unless the fault needs several together.
    program: Program


@dataclass
class Verdict:
    followed: list[Case] = field(default_factory=list)
    skipped: list[Case] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def add(self, other: "Verdict") -> None:
        self.followed += other.followed
        self.skipped += other.skipped
        self.faults += other.faults

    def __str__(self) -> str:
        followed, skipped, faults = len(self.followed), len(self.skipped), len(self.faults)
        total = followed + skipped + faults
        return (
            f"{total} combinations: {followed} followed ({followed / max(total, 1):.0%}),"
            f" {skipped} skipped, {faults} faults"
        )


@dataclass
class Outcome:
    """What one case printed, how its process ended, and what it logged."""

    output: str
    failure: str
    log: Rows


def diagnostics(build: Done) -> Counter[str]:
    """Each warning or error, with its notes."""
    starts = r"^(?=.*: (?:warning|error|fatal error): )"
    text = re.sub(r"^In file included from .*\n", "", build.stderr, flags=re.MULTILINE)
    return Counter(filter(None, re.split(starts, text, flags=re.MULTILINE)))


def compared(output: str, inline: bool) -> str:
    """For a callable in an inline buffer, leaves out what its constructors and the like print."""
    lifetimes = r" (new|copy|move|end|home|greedy|own-\w+|from-\S+)(=\S*)?(?= |$)"
    return re.sub(lifetimes, "", output) if inline else output


def has_inline_buffer(case: Case, flags: list[Piece]) -> bool:
    """Whether a holder may keep the callable inside itself. How often that is moved or copied
    then depends on its size, and on the holder being refilled, as docs/limits.md says."""
    holders = "move_only_function"
    if gives(flags, "libc++"):
        holders += "|function|packaged_task|any"
    texts = case.callable.text("make") + sources.callee_text(case.callee)
    return bool(re.search(f"std::({holders})", texts))


def attribution_fault(number: int, case: Case, outcome: Outcome) -> str:
    """For a site that is not listed as skipped. A note's key is the job that should have it."""
    jobs = (f"{number}a", f"{number}b")
    notes = [row for row in outcome.log if row["kind"] == "registration" and row["key"] in jobs]
    if len(notes) != outcome.output.split().count("ran"):
        return f"the log has {len(notes)} of the calls in:{outcome.output}"
    counted = any(row["kind"] == "problem" for row in outcome.log)
    for note in notes:
        if gives(case, "ambiguous") and counted and note["job"] not in jobs:
            continue
        if note["job"] != note["key"]:
            return f"the work of job {note['key']} ran in job {note['job']}"
        if note["task"] == note["job_id"]:
            return f"the work of job {note['key']} ran with no task of its own"
    tasks = Counter(
        row["job"]
        for row in outcome.log
        if row["kind"] == "task" and row["slices"] and row["task"] != row["job_id"]
    )
    if (layers := max(tasks[job] for job in jobs)) > MOST_TASKS_AROUND_A_CALL:
        return f"{layers} tasks ran around one piece of work"
    return ""


class Trial:
    def __init__(self, tools: Toolchain, program: Program, folder: Path) -> None:
        self.tools, self.program, self.folder = tools, program, folder
        self.case_at = sources.write(program, folder)

    def part(self, cases: list[Case]) -> Program:
        return Program(self.program.flags, cases)

    def judge(self) -> Verdict:
        builds = []
        for name, kind in (("plain", INVALID), ("traced", "does not compile")):
            builds.append(self.tools.build(self.program, name, self.folder))
            if builds[-1].returncode:
                errors = [text for text in diagnostics(builds[-1]) if "error: " in text]
                return self.narrow(kind, errors or [builds[-1].stderr])
        plain, traced = map(diagnostics, builds)
        changes = [f"gained: {text}" for text in traced - plain]
        changes += [f"lost: {text}" for text in plain - traced]
        if not changes:
            return self.judge_runs({})
        if culprits := self.blame(changes):
            return self.judge_runs(culprits)
        return self.halve("diagnostics differ", changes[0])

    def blame(self, messages: list[str]) -> dict[int, str]:
        """The cases whose lines these diagnostics name."""
        return {
            self.case_at[int(line)]: message
            for message in reversed(messages)
            for line in re.findall(r"program\.cpp:(\d+):", message)
            if int(line) in self.case_at
        }

    def narrow(self, kind: str, errors: list[str]) -> Verdict:
        """After a failed build, reports the cases to blame and tries the others."""
        cases = self.program.cases
        culprits = {cases[number]: error for number, error in self.blame(errors).items()}
        if not culprits:
            return self.halve(kind, errors[0])
        # An instantiation reports its error once, so its other users would fail one by one.
        pairs = {(case.callable, case.callee) for case in culprits}
        rest = [case for case in cases if (case.callable, case.callee) not in pairs]
        verdict = judge(self.tools, self.part(rest))
        verdict.faults += [Fault(kind, text, self.part([case])) for case, text in culprits.items()]
        return verdict

    def halve(self, kind: str, detail: str) -> Verdict:
        cases, verdict = self.program.cases, Verdict()
        if len(cases) > 1:
            for half in (cases[: len(cases) // 2], cases[len(cases) // 2 :]):
                verdict.add(judge(self.tools, self.part(half)))
        if not any(fault.kind == kind for fault in verdict.faults):
            verdict.faults.append(Fault(kind, detail, self.program))
        return verdict

    def outcomes(self, name: str, numbers: list[int], record: bool) -> dict[int, Outcome]:
        log = Path(tempfile.mkdtemp(dir=self.folder)).name if record else ""
        done = self.tools.run(name, numbers, self.folder, log)
        outputs: dict[str, str] = defaultdict(str)
        outputs.update(re.findall(r"^(\d+):(.*)", done.stdout, re.MULTILINE))
        failure = ""
        if done.returncode or done.stderr:
            failure = f"exit status {done.returncode}: {done.stderr[:600]}"
        if failure and len(numbers) > 1:
            halves = self.outcomes(name, numbers[: len(numbers) // 2], record)
            halves |= self.outcomes(name, numbers[len(numbers) // 2 :], record)
            if any(outcome.failure for outcome in halves.values()):
                return halves
        rows = self.tools.rows(self.folder, "export", "--to=jsonl", log) if log else []
        return {number: Outcome(outputs[str(number)], failure, rows) for number in numbers}

    def judge_runs(self, changed_diagnostics: dict[int, str]) -> Verdict:
        numbers = list(range(len(self.program.cases)))
        plain = self.outcomes("plain", numbers, record=False)
        off = self.outcomes("traced", numbers, record=False)
        on = self.outcomes("traced", numbers, record=True)
        sites = self.tools.rows(self.folder, "sites", "--skipped", "--format=jsonl", "traced")
        reasons = {
            self.case_at.get(row["site"]["line"]): row["skipped"]
            for row in sites
            if row["site"]["file"].endswith("program.cpp")
        }

        def find_fault(number: int, case: Case) -> tuple[str, str]:
            if plain[number].failure:
                return INVALID, plain[number].failure
            if number in changed_diagnostics:
                return "diagnostics differ", changed_diagnostics[number]
            inline = has_inline_buffer(case, self.program.flags)
            for mode, run in (("with recording off", off[number]), ("recording", on[number])):
                if run.failure:
                    return f"fails {mode}", run.failure
                if compared(run.output, inline) != compared(plain[number].output, inline):
                    return f"differs {mode}", f"plain: {plain[number].output}\ntraced:{run.output}"
            if number not in reasons:
                return "misattributed", attribution_fault(number, case, on[number])
            usual = all(piece.keys.get("usual") for piece in case)
            return "usual but skipped", reasons[number] if usual else ""

        verdict = Verdict()
        for number, case in enumerate(self.program.cases):
            kind, detail = find_fault(number, case)
            if detail:
                verdict.faults.append(Fault(kind, detail, self.part([case])))
            else:
                (verdict.skipped if number in reasons else verdict.followed).append(case)
        return verdict


def judge(tools: Toolchain, program: Program) -> Verdict:
    if not program.cases:
        return Verdict()
    with tempfile.TemporaryDirectory() as folder:
        return Trial(tools, program, Path(folder)).judge()
