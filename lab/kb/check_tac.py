"""Checks a TAC export against the rules that the Cold Start 2016 validator reports as errors or as warnings.

python -m lab.kb.check_tac FILE
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from factwalk.kb.exports.tac import TYPES
from factwalk.kb.vocabulary import fits, vocabulary_of

Line = Sequence[str]
_KINDS = {short: kind for kind, short in TYPES.items()}
_STRING = re.compile(r'"(?:[^"\\]|\\.)+"')
_SPAN = re.compile(r'([^\s:,#"]+):(\d+)-(\d+)')
_CONFIDENCE = re.compile(r"1\.0*|0?\.\d*[1-9]\d*")
_FIELDS = {"type": 3, "link": 3, "mention": 4, "nominal_mention": 4, "canonical_mention": 4}


def faults(export: str) -> Iterator[str]:
    """Each broken rule, with its line."""
    run, *lines = (line.split("\t") for line in export.removesuffix("\n").split("\n"))
    if len(run) != 1 or not re.fullmatch(r"\w+", run[0]):
        yield "the first line is no run's name"
    types = {line[0]: _KINDS.get(line[2]) for line in lines if line[1] == "type"}
    for check in (_forms, _mentions, _slots):
        yield from (f"{fault}: {' '.join(line)}" for fault, line in check(lines, types))


def _document(line: Line) -> str:
    return line[3].partition(":")[0]


def _forms(lines: Sequence[Line], types: dict) -> Iterator[tuple[str, Line]]:
    once = Counter(tuple(line[: 2 if _FIELDS.get(line[1]) == 3 else 4]) for line in lines)
    yield from (("said twice", key) for key, count in once.items() if count > 1)
    for line in lines:
        if len(line) != _FIELDS.get(line[1], 5):
            yield "wrong number of fields", line
        if not re.fullmatch(r":\w+", line[0], re.ASCII) or not types.get(line[0]):
            yield "no typed entity", line
        if line[1] != "type" and line[2] not in types and not _STRING.fullmatch(line[2]):
            yield "neither an entity nor a string", line
        if line[1] == "link" and ":" not in line[2]:
            yield "a link names no knowledge base", line
        spans = [_SPAN.fullmatch(span) for field in line[3:4] for span in field.split(",")]
        if len(spans) > 4 or not all(s and s[1] == _document(line) and 0 <= int(s[3]) - int(s[2]) < 150 for s in spans):
            yield "faulty provenance", line
        if not all(map(_CONFIDENCE.fullmatch, line[4:])):
            yield "faulty confidence", line


def _mentions(lines: Sequence[Line], types: dict) -> Iterator[tuple[str, Line]]:
    mentions = {(line[0], line[3]) for line in lines if line[1] in ("mention", "nominal_mention")}
    canonical = Counter((line[0], _document(line)) for line in lines if line[1] == "canonical_mention")
    yield from (("no mention", [entity]) for entity in types.keys() - {entity for entity, _ in mentions})
    for line in (line for line in lines if len(line) > 3):
        if line[1] == "canonical_mention" and (line[0], line[3]) not in mentions:
            yield "a canonical mention is no mention", line
        if any(canonical[end, _document(line)] != 1 for end in (line[0], line[2]) if end in types):
            yield "not one canonical mention in this document", line


def _slots(lines: Sequence[Line], types: dict) -> Iterator[tuple[str, Line]]:
    vocabulary, slots = vocabulary_of("tac-kbp"), [line for line in lines if line[1] not in _FIELDS]
    said, fillers = {tuple(line[:3]) for line in slots}, Counter(tuple(line[:2]) for line in slots)
    for line in slots:
        subject, name, filler, *_ = line
        slot = vocabulary.relations.get(name)
        if not slot or not name.startswith(TYPES[types[subject]].lower()):
            yield "no slot of this type", line
        elif filler in types and not fits(slot, types[subject], types[filler]):
            yield "a filler of the wrong type", line
        elif filler in types and (filler, vocabulary.inverse(name, types[subject], types[filler]), subject) not in said:
            yield "no inverse", line
        elif slot.single_valued and fillers[subject, name] > 1:
            yield "a second filler", line
        elif "date" in name and not re.fullmatch(r'"\d{4}(-(\d\d|XX)){2}"', filler):
            yield "faulty date", line


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text("utf-8")
    found = list(faults(text))
    print(*found[:50], f"{len(found)} faults in {len(text.splitlines()):,} lines", sep="\n")
    sys.exit(bool(found))
