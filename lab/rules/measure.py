"""Measures each extractor's votes, and the frames, on the held-out fifth of the training sentences.

    python -m lab.rules.measure --data FOLDER

A vote counts only where the labels are complete for its relation. Labels miss some true facts, so precision is low
by that much. The labels of modality and of `former` are model-labelled.
"""

import time
from collections import Counter, defaultdict

from factwalk.core.candidates import Candidates, Frame
from factwalk.core.parse import Sentence
from factwalk.core.stages import Task
from factwalk.core.trained import trained_relations
from factwalk.extractor import Extractor
from lab.rules.review import Reviewed, arguments, load
from lab.training.passages import EVERY
from lab.training.targets import implied

BATCH = 160


def count_votes(reviewed: Reviewed, candidates: Candidates, counts: dict[str, Counter[str]]) -> None:
    """Adds each method's right and wrong votes, and the labelled facts that it found and missed."""
    labels = [label for label in reviewed.sample.labels if label.sure and label.fact.true]
    facts = [(label.fact.relation, label.pairs) for label in labels if label.fact.relation in trained_relations()]
    for method in ("pattern", "implicit", "bootstrap", "phrase", "any"):
        cast = {(v.subject, v.relation, v.object) for v in candidates.votes if method in (v.method, "any")}
        verdicts = [reviewed.verdict(*vote) for vote in cast]
        said = {(o, name, s) if flip else (s, name, o) for s, relation, o in cast for name, flip in implied(relation)}
        found = sum(any((s, relation, o) in said for s, o in pairs) for relation, pairs in facts)
        counts[method].update(right=verdicts.count(True), wrong=verdicts.count(False), found=found, facts=len(facts))


def count_frames(reviewed: Reviewed, candidates: Candidates, counts: dict[str, Counter[str]]) -> None:
    """Adds, over the labelled facts, where a frame agrees with the label."""
    rows = {frozenset(pair): row for row, pair in enumerate(candidates.pairs.tolist())}
    for label in reviewed.sample.labels if EVERY in reviewed.sample.region.complete else ():
        frames = [candidates.frames.get(rows[ends], Frame()) for ends in map(frozenset, label.pairs) if ends in rows]
        known = trained_relations().get(label.fact.relation)
        if frames and known and not label.fact.gold:
            readings = {"unasserted": (label.fact.unasserted, all(frame.modality for frame in frames))}
            if known.time == "period":
                readings["former"] = label.fact.former, any(frame.qualifiers.former for frame in frames)
            for name, (labelled, read) in readings.items():
                both = int(labelled and read)
                counts[name].update(right=both, wrong=int(read) - both, found=both, facts=int(labelled))


def microseconds_a_token(extractor: Extractor, sentences: list[Sentence]) -> float:
    """CPU time in batches of the pipeline's size, in the best of three runs."""
    runs = []
    for _ in range(3):
        start = time.process_time()
        for first in range(0, len(sentences), BATCH):
            extractor.extract(sentences[first : first + BATCH], Task())
        runs.append(time.process_time() - start)
    return min(runs) / sum(len(sentence.words) for sentence in sentences) * 1e6


def main() -> None:
    """Prints a table."""
    corpus = load(arguments(__doc__).parse_args(), held_out=True)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    extractor, sentences = Extractor(), [reviewed.sentence for reviewed in corpus]
    for reviewed, candidates in zip(corpus, extractor.extract(sentences, Task()), strict=True):
        count_votes(reviewed, candidates, counts)
        count_frames(reviewed, candidates, counts)
    print(f"{len(corpus)} sentences\n{'':12}{'judged':>8}{'precision':>11}{'labelled':>10}{'recall':>8}")
    for name, count in counts.items():
        judged = count["right"] + count["wrong"]
        precision, recall = count["right"] / max(judged, 1), count["found"] / max(count["facts"], 1)
        print(f"{name:12}{judged:8}{precision:11.2f}{count['facts']:10}{recall:8.2f}")
    print(f"{microseconds_a_token(extractor, sentences):.1f} µs a token")


if __name__ == "__main__":
    main()
