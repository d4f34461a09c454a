"""The training labels as the reviewer of votes."""

import argparse
import zlib
from functools import cached_property
from pathlib import Path

from factwalk.core.candidates import Vote
from factwalk.core.trained import trained_relations
from lab.training.passages import EVERY
from lab.training.samples import Sample, load_samples
from lab.training.targets import KINDS_OF_AFFILIATION, implied

COMPLETE = ("knowledgenet", "gum")
"""The sets whose labels are complete for every trained relation."""
SOURCES = (*COMPLETE, "redocred")
Triple = tuple[int, str, int]


def arguments(description: str, sources: tuple[str, ...] = COMPLETE) -> argparse.ArgumentParser:
    """The options that all commands here take."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--work", type=Path, default=Path("work/encoder"), help="where parses are kept")
    parser.add_argument("--sources", nargs="+", default=sources, help="the training sets to read")
    return parser


def is_held_out(sample: Sample) -> bool:
    """One training sentence in five teaches no rule and no embedding, so that votes can be measured and weighed."""
    return zlib.crc32(sample.sentence.text.encode()) % 5 == 0


class Reviewed:
    """A sentence, and what its labels say of any vote."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.sentence = sample, sample.sentence

    @cached_property
    def stated(self) -> set[Triple]:
        """The facts that the sentence surely states, with all that they imply."""
        return self._triples(sure=True)

    @cached_property
    def _doubtful(self) -> set[Triple]:
        kinds = {(s, kind, o) for s, name, o in self.stated if name == "affiliation" for kind in KINDS_OF_AFFILIATION}
        return self._triples(sure=False) | kinds

    def _triples(self, sure: bool) -> set[Triple]:
        labels = [label for label in self.sample.labels if label.sure == sure and label.fact.true]
        return {
            (pair[reverse], name, pair[not reverse])
            for label in labels
            if label.fact.relation in trained_relations()
            for name, reverse in implied(label.fact.relation)
            for pair in label.pairs
        }

    def verdict(self, subject: int, relation: str, object_: int) -> bool | None:
        """Right, wrong, or None where the labels are not complete for the relation."""
        if (subject, relation, object_) in self.stated:
            return True
        complete = self.sample.region.complete & {relation, EVERY}
        return False if complete and (subject, relation, object_) not in self._doubtful else None

    def judge(self, vote: Vote) -> bool | None:
        """The verdict on a vote."""
        return self.verdict(vote.subject, vote.relation, vote.object)


def load(options: argparse.Namespace, held_out: bool) -> list[Reviewed]:
    """The held-out training sentences, or the others."""
    samples = (sample for source in options.sources for sample in load_samples(options.data, options.work, source))
    return [Reviewed(sample) for sample in samples if is_held_out(sample) == held_out]
