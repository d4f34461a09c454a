"""F1 by the number of answers, on relations that the model never trained on: `python -m lab.teaching.curve`."""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from factwalk.api import Factwalk
from factwalk.api.teaching import Teacher
from factwalk.core.document import Document
from factwalk.core.result import Result
from factwalk.core.schema import RelationType, Schema
from factwalk.extractor import Extractor
from factwalk.grounder.learned.grounding import LearnedGrounder
from factwalk.teach.answers import taught
from factwalk.teach.views import QUESTIONS, Answer
from lab.evaluation.parses import CachedParser
from lab.evaluation.scores import Tally, offsets
from lab.teaching.sentences import Labelled, SimulatedUser, Split, described, split

RELATIONS = ("P59", "P105", "P135", "P921", "P1435", "P1877", "P2094", "P3450")
"""The held-out properties that FewRel has sentences for."""
EXAMPLES, ANSWERS = 3, 40
MEASURES = {
    "judged": "every fact but those that the labels leave open",
    "strict": "every fact; those left open count as wrong",
    "pair given": "only each sentence's labelled pair, as in FewRel",
}


def session(teacher: Teacher, relation: RelationType, user: SimulatedUser) -> Iterator[RelationType]:
    """The relation after each round's worth of answers."""
    skipped: list[str] = []
    for _ in range(ANSWERS // QUESTIONS):
        answers: list[Answer] = []
        while (
            len(answers) < QUESTIONS and (asked := teacher.ask(relation, skipped=skipped, size=3 * QUESTIONS)).questions
        ):
            for question in asked.questions:
                if len(answers) < QUESTIONS and (accepted := user.answer(question)) is not None:
                    answers.append(Answer(pattern=question.pattern, examples=question.examples, accepted=accepted))
                skipped += [question.key] * (len(answers) < QUESTIONS)
        (relation,) = taught(None, "lab", relation, answers).relations
        yield relation


def tallies(scored: list[Labelled], results: list[Result], key: str, name: str) -> dict[str, Tally]:
    """For each measure, how the facts of one name fare against the labels of one property."""
    totals = dict.fromkeys(MEASURES, Tally())
    for labelled, result in zip(scored, results, strict=True):
        facts = [fact for fact in result.relations if fact.relation == name]
        ends = [[(offsets(each.subject), offsets(each.object)) for each in fact.evidence] for fact in facts]
        verdicts = [{labelled.judge(key, *pair) for pair in pairs} for pairs in ends]
        found = any(True in verdict for verdict in verdicts)
        elsewhere = labelled.relation != key and any(
            labelled.judge(labelled.relation, *pair) for pairs in ends for pair in pairs
        )
        wrong = verdicts.count({False}), sum(True not in verdict for verdict in verdicts), int(elsewhere)
        for measure, count in zip(MEASURES, wrong, strict=True):
            totals[measure] += Tally(int(found), count, int(labelled.relation == key and not found))
    return totals


def stages_of(factwalk: Factwalk, data: Path, parts: Split, key: str, seed: int) -> Iterator[tuple[str, RelationType]]:
    """A relation at each point of the curve."""
    relation = described(data, key)
    if not seed:
        yield "description", relation
    pool = [example for each in parts.examples if each.relation == key and (example := each.marked())]
    relation = relation.model_copy(update={"examples": tuple(random.Random(seed).sample(pool, EXAMPLES))})
    yield f"{EXAMPLES} examples", relation
    for number, now in enumerate(session(factwalk.teacher, relation, SimulatedUser(parts.stored, key)), 1):
        yield f"{number * QUESTIONS} answers", now


def measure(factwalk: Factwalk, data: Path, parts: Split, keys: list[str], seeds: int) -> dict[tuple[str, ...], list]:
    """Tallies by measure, stage and property. Taught relations ignore each other, so one pass scores them all."""
    points = [
        (stage, key, relation)
        for key in keys
        for seed in range(seeds)
        for stage, relation in stages_of(factwalk, data, parts, key, seed)
    ]
    together = [(*point, r.model_copy(update={"name": str(n)})) for n, (*point, r) in enumerate(points) if r.taught]
    found = defaultdict(list)
    for group in (together, *([point] for point in points if not point[2].taught)):
        schema = Schema.model_construct(name="lab", relations=tuple(relation for *_, relation in group))
        results = list(factwalk.stream([each.text for each in parts.scored], schema=schema, store=False))
        for stage, key, relation in group:
            for name, tally in tallies(parts.scored, results, key, relation.name).items():
                found[name, stage, key].append(tally)
    return found


def show(found: dict[tuple[str, ...], list], keys: list[str]) -> None:
    """A table for each measure: F1 by stage and property."""
    stages = [
        "description",
        f"{EXAMPLES} examples",
        *(f"{n} answers" for n in range(QUESTIONS, ANSWERS + 1, QUESTIONS)),
    ]
    for name, meaning in MEASURES.items():
        print(f"\n{name}: {meaning}\n{'':12}", *(f"{key:>6}" for key in [*keys, "mean"]))
        for stage in stages:
            row = [mean(tally.f1 for tally in found[name, stage, key]) for key in keys]
            total = sum((tally for key in keys for tally in found[name, stage, key]), Tally())
            print(f"{stage:12}", *(f"{f1:6.2f}" for f1 in [*row, mean(row)]), "   pooled:", total)


class _Remembering:
    """The extractor and the encoder, doing each sentence once: the scored ones are read in dozens of schemas."""

    def __init__(self, grounder: LearnedGrounder) -> None:
        self._extractor, self._read, self._known = Extractor(), grounder.encoder.read, {}
        grounder.encoder.read = self.read

    def extract(self, sentences, task):
        if task.lessons or task.vectors:
            return self._extractor.extract(sentences, task)
        key = hash(tuple(sentence.text for sentence in sentences))
        return self._known.get(key) or self._known.setdefault(key, self._extractor.extract(sentences, task))

    def read(self, paired, bar):
        keys = [
            (bar, s.text, found.pairs.tobytes(), tuple(mention.type for mention in s.mentions)) for s, found in paired
        ]
        new = {key: each for key, each in zip(keys, paired, strict=True) if key not in self._known}
        self._known.update(zip(new, self._read(list(new.values()), bar), strict=True))
        return [self._known[k]._replace(sentence=s, candidates=c) for k, (s, c) in zip(keys, paired, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--parses", type=Path, default=Path("work/teaching.sqlite"))
    parser.add_argument("--half", type=int, choices=(0, 1), default=1, help="Tune on 0, and report 1.")
    parser.add_argument("--seeds", type=int, default=2, help="How many draws of the three examples.")
    parser.add_argument("--relations", nargs="+", default=list(RELATIONS))
    arguments = parser.parse_args()
    parts, grounder = split(arguments.data, arguments.relations, arguments.half), LearnedGrounder()
    stages = {"parser": CachedParser(arguments.parses), "extractor": _Remembering(grounder), "grounder": grounder}
    with tempfile.TemporaryDirectory() as scratch, Factwalk(Path(scratch, "store.db"), **stages) as factwalk:
        documents = [Document(text=each.text) for each in parts.stored]
        print(sum(1 for _ in factwalk.stream(documents, schema="business")), "stored and", len(parts.scored), "scored")
        show(measure(factwalk, arguments.data, parts, arguments.relations, arguments.seeds), arguments.relations)


if __name__ == "__main__":
    main()
