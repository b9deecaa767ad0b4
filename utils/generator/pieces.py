"""The pieces that programs are made of, and the seeded choice of valid combinations.

A piece gives or lacks traits, and needs some of the combination's. That says in advance which
combinations are valid C++, so hundreds can share a translation unit.
"""

import random
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "test/generated/Inputs"
# A variant adds to these keys of its parent's, and replaces any other.
WORD_LISTS = ("gives", "lacks", "needs", "includes")


@dataclass(frozen=True)
class Piece:
    name: str
    gives: frozenset[str] = field(compare=False)
    lacks: frozenset[str] = field(compare=False)
    needs: str = field(compare=False)
    keys: dict[str, Any] = field(compare=False)

    def text(self, key: str, default: str = "") -> str:
        return str(self.keys.get(key, default)).replace("@use", self.keys.get("use", ""))


class Case(NamedTuple):
    callable: Piece
    argument: Piece
    callee: Piece
    place: Piece

    def __str__(self) -> str:
        return " ".join(piece.name for piece in self)


@dataclass
class Program:
    flags: list[Piece]
    cases: list[Case]


def gives(pieces: Iterable[Piece], trait: str) -> bool:
    return any(trait in piece.gives for piece in pieces)


def with_variants(name: str, keys: dict[str, Any]) -> Iterator[Piece]:
    for suffix, variant in keys.get("variants", {"": {}}).items():
        own = {"use": variant} if isinstance(variant, str) else variant
        words = {key: f"{keys.get(key, '')} {own.get(key, '')}" for key in WORD_LISTS}
        yield Piece(
            f"{name}.{suffix}".rstrip("."),
            frozenset(words["gives"].split()),
            frozenset(words["lacks"].split()),
            words["needs"],
            keys | own | words,
        )


class Catalog:
    """Every piece, by dimension."""

    def __init__(self) -> None:
        self.pieces: dict[str, list[Piece]] = defaultdict(list)
        tables = [tomllib.loads(path.read_text()) for path in sorted(INPUTS.glob("*.toml"))]
        for table in tables:
            if traits := table.pop("traits", None):
                self.default = frozenset(traits["default"].split())
                self.derived: dict[str, str] = traits["derived"]
            for dimension, entries in table.items():
                for name, keys in entries.items():
                    self.pieces[dimension] += with_variants(f"{dimension}.{name}", keys)

    def holds(self, needs: str, traits: frozenset[str]) -> bool:
        """`a b|!c` means a, and either b or not c."""

        def has(word: str) -> bool:
            if word.startswith("!"):
                return not has(word[1:])
            return (
                self.holds(self.derived[word], traits) if word in self.derived else word in traits
            )

        return all(any(map(has, clause.split("|"))) for clause in needs.split())

    def fit(self, *pieces: Piece) -> bool:
        traits = self.default.difference(*(piece.lacks for piece in pieces))
        traits = traits.union(*(piece.gives for piece in pieces))
        return all(self.holds(piece.needs, traits) for piece in pieces)


class Dealer:
    """Deals programs whose cases are all distinct, taking the least used pieces first."""

    def __init__(self, catalog: Catalog, seed: int) -> None:
        self.catalog = catalog
        self.random = random.Random(seed)
        self.uses: Counter[Piece] = Counter()
        self.dealt: set[Case] = set()

    def by_need(self, pieces: list[Piece]) -> list[Piece]:
        def share(piece: Piece) -> float:
            return (self.uses[piece] + self.random.random()) / float(piece.keys.get("weight", 1))

        return sorted(pieces, key=share)

    def flags(self) -> list[Piece]:
        chosen: list[Piece] = []
        for dimension in ["standard", "level", "flag", "flag"]:
            order = self.by_need(self.catalog.pieces[dimension])
            chosen += [p for p in order if p not in chosen and self.catalog.fit(*chosen, p)][:1]
        self.uses.update(chosen)
        return chosen

    def new_cases(self, flags: list[Piece], work: Piece, callee: Piece) -> Iterator[Case]:
        """At most one for each kind of argument."""
        form = callee.keys.get("form")
        if work.keys.get("form") != form:
            return
        for argument in self.by_need(self.catalog.pieces["argument"]):
            if argument.keys.get("form") == form and self.catalog.fit(
                *flags, work, argument, callee
            ):
                for place in self.by_need(self.catalog.pieces["place"]):
                    case = Case(work, argument, callee, place)
                    if case not in self.dealt and self.catalog.fit(*flags, *case):
                        yield case
                        break

    def program(self, size: int, kinds: int, repeats: int) -> Program:
        """Instantiation is most of the cost, so cases share it: a program has about `kinds`
        callables, and gives one to a callee in up to `repeats` ways."""
        program = Program(self.flags(), [])
        callables = self.catalog.pieces["callable"]
        present = self.by_need(callables)[:kinds]
        for callee in self.by_need(self.catalog.pieces["callee"]):
            for work in self.by_need(present) + self.by_need(callables):
                room = min(repeats, size - len(program.cases))
                found = zip(range(room), self.new_cases(program.flags, work, callee), strict=False)
                before = len(program.cases)
                for _, case in found:
                    program.cases.append(case)
                    self.dealt.add(case)
                    self.uses.update(case)
                if len(program.cases) > before:
                    break
            if len(program.cases) == size:
                break
        return program
