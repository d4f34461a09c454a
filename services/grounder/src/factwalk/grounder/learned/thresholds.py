"""The least confidence of a fact, where the caller sets none. docs/accuracy.md gives what each level yields."""

from factwalk.core.parse import Mention, Sentence
from factwalk.core.stages import Task
from factwalk.grounder.learned.naming import Finding

LIKELY, PROBABLE, SURE = 0.6, 0.7, 0.88
SHORT = 14
"""Tokens. A sentence this short has few pairs to confuse."""
CHECKED = frozenset(
    """birth_date birth_place ceo death_date educated_at employer father founder founding_date headquarters member_of
    military_branch mother nationality parent parent_organization party residence spouse team""".split()  # noqa: SIM905
)
"""People labelled these in web text, so their confidences could be checked. They are also the most asked for."""
BROAD = {"dbpedia": CHECKED, "wikidata": CHECKED | {"located_in", "country", "contains"}}
"""What each broad schema takes when it is only likely. Wikidata's thorough inference starts from where places lie."""


def floor_of(task: Task) -> float:
    """No fact of the task is less sure than this."""
    return LIKELY if task.min_confidence is None else task.min_confidence


def is_doubtful(finding: Finding, sentence: Sentence, task: Task) -> bool:
    """A broad schema has hundreds of ways to be wrong about a pair, while the others ask for just what they name."""
    if task.min_confidence is not None:
        return False
    ends = [sentence.mentions[end] for end in (finding.subject, finding.object)]
    if any(_lacks_its_name(end) for end in ends):
        return True
    if finding.relation is None:
        return finding.confidence < SURE
    if (likely := BROAD.get(task.schema_name)) is None:
        return False
    if finding.trained and finding.trained.name in likely:
        return False
    short = finding.trained is not None and len(sentence.words) <= SHORT
    return any(end.nameless for end in ends) or finding.confidence < (PROBABLE if short else SURE)


def _lacks_its_name(mention: Mention) -> bool:
    """A person called "T. J.", or "the company", mostly has a name that the parser missed. "I" often has none."""
    words = mention.name.replace(".", ". ").split()
    initials = mention.type == "PERSON" and all(word.endswith(".") and len(word) == 2 for word in words)
    return initials or (mention.kind == "nominal" and mention.nameless)
