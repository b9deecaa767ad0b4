"""Writes a program out as C++, with its rules."""

import re
import shutil
from pathlib import Path

from pieces import INPUTS, Case, Piece, Program

RULES = """registries: {name: note, add: trial::note, key: $0, duplicates: allowed}
jobs: {function: trial::job, name: $0}
"""


def namespace(piece: Piece) -> str:
    return re.sub(r"\W", "_", piece.name)


def fill(text: str, **values: str) -> str:
    return re.sub(r"@(\w+)", lambda found: values[found[1]], text)


def callable_text(piece: Piece) -> str:
    return f"{piece.text('declares')}\ninline auto make() {{ return {piece.text('make')}; }}"


def callee_text(piece: Piece) -> str:
    pool = f"struct Pool : Boxed {{\n{piece.text('members')}\n}};"
    return "\n".join([piece.text("declares"), pool, piece.text("after")])


def case_text(case: Case) -> str:
    work = fill(case.argument.text("pass"), make=case.callable.text("make"))
    call = case.callee.text("call", "Pool.submit(@work)")
    then = fill(case.callee.text("then"), namespace=namespace(case.callee))
    code = fill(
        case.place.text("code"),
        setup=f"\n  auto &Pool = newPool<PoolType>(); {case.argument.text('setup')}\n ",
        spawn=fill(call, work=work, namespace=namespace(case.callee)),
        then=f"\n  {case.argument.text('then')} {then}\n",
    )
    names = f"using namespace {namespace(case.callable)};"
    return f"// {case}\n{names}\nusing PoolType = {namespace(case.callee)}::Pool;\n{code}"


def rule_text(callee: Piece) -> str:
    rule = callee.text("rule", "call: @pool::submit, callable: $Work")
    rule = fill(rule, pool=f"{namespace(callee)}::Pool", namespace=namespace(callee))
    return rule and f"---\nspawns: {{{rule}}}\n"


def write(program: Program, folder: Path) -> dict[int, int]:
    """Returns the number of the case that each line of program.cpp is in, if it is in one."""
    pieces = [piece for case in program.cases for piece in case]
    headers = sorted({header for piece in pieces for header in piece.text("includes").split()})
    callees = dict.fromkeys(case.callee for case in program.cases)
    lines = ['#include "headers.h"', "using namespace trial;"]
    cases: dict[int, int] = {}

    def add(name: str, text: str) -> range:
        first = len(lines) + 1
        lines.extend(["", f"namespace {name} {{", *filter(str.strip, text.splitlines()), "}"])
        return range(first, len(lines) + 1)

    for piece in dict.fromkeys(case.callable for case in program.cases):
        add(namespace(piece), callable_text(piece))
    for piece in callees:
        add(namespace(piece), callee_text(piece))
    for number, case in enumerate(program.cases):
        cases |= dict.fromkeys(add(f"case{number}", case_text(case)), number)
    table = ", ".join(f"case{number}::spawn" for number in range(len(program.cases)))
    lines += ["", f"static void (*const Cases[])() = {{{table}}};"]
    lines += ["int main(int, char **Arguments) { return runCases(Cases, Arguments); }"]

    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(INPUTS / "trial.h", folder)
    includes = "".join(f"#include <{header}>\n" for header in headers)
    (folder / "headers.h").write_text(f'#pragma once\n#include "trial.h"\n{includes}')
    (folder / "program.cpp").write_text("\n".join(lines) + "\n")
    (folder / ".tasktrail").write_text(RULES + "".join(map(rule_text, callees)))
    return cases
