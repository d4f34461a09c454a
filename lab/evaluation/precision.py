"""Precision from a reader's answers: python -m lab.evaluation.precision SHEET"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from lab.evaluation.files import read_lines


def precision(lines: list[Any]) -> tuple[float, float, float]:
    """The share of correct facts, and its 95% Wilson interval. None may be skipped: that would raise it."""
    if blank := [number for number, line in enumerate(lines, 1) if not isinstance(line.get("correct"), bool)]:
        raise ValueError(f"`correct` is neither true nor false in {len(blank)} facts, the first being fact {blank[0]}")
    if not lines:
        raise ValueError("the sheet is empty")
    test = binomtest(sum(line["correct"] for line in lines), len(lines))
    return test.statistic, *test.proportion_ci(method="wilson")


def main() -> None:
    """Prints the relations that were wrong, then the figure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", type=Path)
    try:
        lines = read_lines(parser.parse_args().sheet)
        share, low, high = precision(lines)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    drawn = Counter(line["relation"] for line in lines)
    for relation, wrong in Counter(line["relation"] for line in lines if not line["correct"]).most_common():
        print(f"{relation:32} {wrong} of {drawn[relation]} wrong")
    print(f"precision of {len(lines)} facts: {share:.3f} (95% interval {low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
