"""How many of the facts are the same when the tests' ten articles come as text, HTML, DOCX and PDF.

python -m lab.formats.agreement
"""

from collections.abc import Iterable

from factwalk.api import Factwalk, Reader
from lab.formats.samples import SAMPLES

SUFFIXES = ("txt", "html", "docx", "pdf")
Fact = tuple[str, str, str, str]


def facts_in(reader: Reader, suffix: str) -> set[Fact]:
    """Stated and inferred facts, each by its article, its ends' names and its relation."""
    return {
        (path.stem, fact.subject.name, fact.relation, fact.object.value or fact.object.name)
        for path in sorted(SAMPLES.glob(f"[0-9]*.{suffix}"))
        for fact in reader.extract(path).relations
    }


def agreement(each: Iterable[set[Fact]]) -> float:
    """The facts that all give, over those that any gives."""
    sets = list(each)
    return len(set.intersection(*sets)) / len(set.union(*sets))


def main() -> None:
    """Prints each format beside plain text, and all four together."""
    with Factwalk() as factwalk:
        facts = {suffix: facts_in(factwalk, suffix) for suffix in SUFFIXES}
    for suffix, found in facts.items():
        print(f"{suffix}\t{len(found)} facts\t{agreement([found, facts['txt']]):.1%}")
        for fact in sorted(found ^ facts["txt"]):
            print("\t", "+" if fact in found else "-", *fact)
    print(f"all\t{agreement(facts.values()):.1%}")


if __name__ == "__main__":
    main()
