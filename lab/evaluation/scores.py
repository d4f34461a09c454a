"""Counts that add up across documents, and the measures made from them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from factwalk.core.result import Span

Offsets = tuple[int, int]


def offsets(span: Span) -> Offsets:
    """A span as a pair that can be hashed."""
    return span.start, span.end


def shared(one: Offsets, other: Offsets) -> int:
    """How many characters two spans have in common."""
    return len(range(max(one[0], other[0]), min(one[1], other[1])))


@dataclass(frozen=True)
class Tally:
    """True positives, false positives and false negatives."""

    found: int = 0
    wrong: int = 0
    missed: int = 0

    @classmethod
    def of(cls, guesses: Set, truths: Set) -> Self:
        """Compares two sets."""
        return cls(len(guesses & truths), len(guesses - truths), len(truths - guesses))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.found + other.found, self.wrong + other.wrong, self.missed + other.missed)

    @property
    def f1(self) -> float:
        """0 where there is nothing to count."""
        return self.found and self.found / (self.found + (self.wrong + self.missed) / 2)

    def __str__(self) -> str:
        guesses, truths = self.found + self.wrong, self.found + self.missed
        return (
            f"P {self.found / (guesses or 1):.3f} R {self.found / (truths or 1):.3f} F1 {self.f1:.3f} ({truths} true)"
        )


@dataclass
class Report:
    """A set's tallies by relation or group, its other figures, and its mistakes in words."""

    tallies: dict[str, Tally] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def count(self, key: str, tally: Tally) -> None:
        """Adds to one tally."""
        self.tallies[key] = self.tallies.get(key, Tally()) + tally

    def note(self, verdict: str, what: str, text: str) -> None:
        """Keeps a mistake for reading."""
        self.errors.append(f"{verdict:6} {what}\n       {' '.join(text.split())}")

    @property
    def total(self) -> Tally:
        """The micro-average."""
        return sum(self.tallies.values(), Tally())

    def show(self, *, errors: bool = False) -> None:
        """Prints it, the headline figures last."""
        rows: Mapping[str, object] = dict(sorted(self.tallies.items())) | ({"all": self.total} if self.tallies else {})
        lines = [f"{key:24} {value}" for key, value in rows.items()]
        lines += [f"{name}: {value:.3f}" for name, value in self.figures.items()]
        print(*(sorted(self.errors) if errors else ()), *lines, sep="\n")


def calibration_error(guesses: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Expected calibration error: the gap between confidence and precision in equal bins, weighted by their sizes."""
    if not guesses:
        return 0.0
    confidence, right = np.array(guesses, float).T
    gaps = np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), weights=confidence - right)
    return float(np.abs(gaps).sum() / len(guesses))
