"""Reads the case files: a sentence, then indented lines of `a | b | c`."""

from pathlib import Path


def read_cases(name):
    cases = {}
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line.startswith(" "):
            cases[next(reversed(cases))].append(tuple(part.strip() for part in line.split("|")))
        elif line and not line.startswith("#"):
            cases[line] = []
    return cases


def words_of(sentence, index):
    mention = sentence.mentions[index]
    return " ".join(sentence.words[mention.first : mention.stop])


def row_of(sentence, candidates, *ends):
    (row,) = (n for n, pair in enumerate(candidates.pairs) if {words_of(sentence, end) for end in pair} == {*ends})
    return row


def describe(frame):
    if frame is None:
        return ""
    flags = {True: "former", False: "present"}
    qualifiers = [flags.get(value, f"{key}={value}") for key, value in frame.qualifiers.model_dump().items()]
    return " ".join([frame.modality] * bool(frame.modality) + qualifiers)
