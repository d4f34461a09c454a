"""Finds who is reported or quoted as saying what."""

from collections.abc import Iterator

from factwalk.extractor.frames.marks import Mark, by_cue, read_cues
from factwalk.extractor.syntax import PREMODIFIERS, RELATIVE_TAGS, VERBAL, Syntax
from factwalk.extractor.words import word_lists


def speaker_marks(syntax: Syntax) -> list[Mark]:
    """The marks of reported speech, the widest first: in "X said that Y wrote that ...", Y has the last word."""
    return sorted(read_cues(syntax, _READERS), key=lambda mark: -len(mark.tokens))


def _report(syntax: Syntax, verb: int) -> Iterator[Mark]:
    """ "X said that ...", "..., said X", and "Y, X said, lives in Z"."""
    if syntax.pos[verb] != "VERB":
        return
    # In "said in a statement that ..." the parser may hang the clause on the noun.
    hung = [
        clause for noun in syntax.objects_of(verb, "in") for clause in syntax.dependents(noun, "acl", "relcl", "ccomp")
    ]
    clauses = syntax.dependents(verb, "ccomp") or [
        clause for clause in hung if syntax.child(clause, "mark") is not None
    ]
    said = [token for clause in clauses for token in syntax.subtree(clause)]
    if not said and syntax.deps[verb] in ("parataxis", "conj") and syntax.child(verb, "dobj", "prep") is None:
        said = _rest_of_clause(syntax, verb) if syntax.child(verb, "nsubj") is not None else []
    passive = syntax.child(verb, "auxpass") is not None
    speakers = syntax.objects_of(verb, "by") if passive else [syntax.subject(verb)]
    if said and speakers and speakers[0] is not None:
        yield Mark("said_by", _name(syntax, _nearest(syntax, speakers[0], verb)), tokens=said)


def _nearest(syntax: Syntax, subject: int, verb: int) -> int:
    """In "Y, X said, lives in Z" the parser may take X for an apposition to Y."""
    return verb - 1 if verb - 1 in syntax.dependents(subject, "appos") and syntax.lemma(verb + 1) == "," else subject


def _according_to(syntax: Syntax, word: int) -> Iterator[Mark]:
    if syntax.pos[syntax.heads[word]] in VERBAL:
        for source in syntax.objects_of(word, "to"):
            yield Mark("said_by", _name(syntax, source), tokens=_rest_of_clause(syntax, word))


def _rest_of_clause(syntax: Syntax, aside: int) -> list[int]:
    return sorted({*syntax.subtree(syntax.heads[aside])} - {*syntax.subtree(aside)})


def _name(syntax: Syntax, speaker: int) -> str:
    """The speaker's canonical name, or else the noun with its modifiers: "company spokesman"."""
    if syntax.tags[speaker] in RELATIVE_TAGS:
        speaker = syntax.heads[syntax.heads[speaker]]
    for token in syntax.subtree(speaker, "appos"):
        if syntax.kind(token) in ("name", "nominal", "pronoun"):
            return syntax.mentions[syntax.headed[token]].name
    sentence, first = syntax.sentence, min(syntax.subtree(speaker, *PREMODIFIERS))
    offset = sentence.starts[0]
    return " ".join(sentence.text[sentence.starts[first] - offset : sentence.ends[speaker] - offset].split())


_READERS = by_cue([(word_lists("cues")["reporting"], _report), ({"accord", "according"}, _according_to)])
