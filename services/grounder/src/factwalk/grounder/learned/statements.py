"""Writes a chosen finding out, with its evidence, modality and qualifiers."""

from factwalk.core.candidates import Frame
from factwalk.core.facts import Statement, context_of, phrase_of
from factwalk.core.result import Qualifiers
from factwalk.grounder.learned.claims import ALIAS
from factwalk.grounder.learned.encoder import Reading
from factwalk.grounder.learned.naming import Finding
from factwalk.grounder.learned.rows import FORMER, UNASSERTED
from factwalk.grounder.places import place_in_full

_FORMER_ODDS = {"position": 2.5, "occupation": 2.5}
"""A past tense says less of what someone is than of whom they work for, so the encoder must be surer."""


def statement_of(reading: Reading, finding: Finding) -> Statement:
    """A symmetric relation is read in the direction of its phrase."""
    sentence, candidates = reading.sentence, reading.candidates
    row, relation = reading.rows[finding.pair], finding.relation
    symmetric = relation is not None and relation.symmetric
    subject, object_ = candidates.pairs[row].tolist() if symmetric else (finding.subject, finding.object)
    quoted = finding.trained is not None and finding.trained.name == ALIAS
    if quoted and sentence.quote(sentence.mentions[object_]) == sentence.mentions[subject].name:
        subject, object_ = object_, subject  # The entity goes by this name, so the other one is the alias.
    return Statement(
        subject=subject,
        object=object_,
        relation=relation.name if relation else None,
        confidence=max(round(finding.confidence, 3), 0.001),
        phrase=phrase_of(sentence, candidates, row),
        context=context_of(sentence, candidates, row),
        methods=finding.methods,
        frame=_frame(reading, row, finding),
        symmetric=symmetric,
        quoted=quoted,
        place=None if quoted else place_in_full(sentence, object_),
    )


def _frame(reading: Reading, row: int, finding: Finding) -> Frame:
    """The extractor's frame, with what the encoder saw and its rules missed, less what does not fit the relation."""
    found, logits = reading.candidates.frames.get(row), reading.logits[finding.pair]
    modality = (found.modality if found else None) or ("supposed" if logits[UNASSERTED] > 0 else None)
    qualifiers = found.qualifiers if found else Qualifiers()
    time, name = (finding.trained.time, finding.trained.name) if finding.trained else (None, "")
    if time == "period" and qualifiers.former is None and logits[FORMER] > _FORMER_ODDS.get(name, 0.5):
        qualifiers = qualifiers.model_copy(update={"former": True})
    elif time == "period" and qualifiers.former is None and _is_present(reading, row, qualifiers):
        qualifiers = qualifiers.model_copy(update={"former": False})
    elif found and time in ("moment", ""):
        qualifiers = Qualifiers(at=qualifiers.at if time else None, said_by=qualifiers.said_by)
    elif not time and qualifiers.former and reading.sentence.mentions[finding.object].type == "DATE":
        qualifiers = qualifiers.model_copy(update={"former": None})  # The date of an end does not itself end.
    return Frame(modality=modality, qualifiers=qualifiers, ended=found is not None and found.ended)


def _is_present(reading: Reading, row: int, qualifiers: Qualifiers) -> bool:
    """Whether all the verbs that join a pair are in the present tense: "works for", but not "has worked for".

    With a date, the present tense may only be telling a story: "in 1990 she joins".
    """
    tags = (reading.sentence.tags[token] for token in reading.candidates.path[row].nonzero()[0].tolist())
    verbs = {tag for tag in tags if tag.startswith("VB")}
    return bool(verbs) and verbs <= {"VBZ", "VBP"} and not (qualifiers.from_ or qualifiers.until or qualifiers.at)
