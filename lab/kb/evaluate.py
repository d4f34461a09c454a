"""Measures the default links and the clustering across documents.

python -m lab.kb.evaluate --data FOLDER [--split dev] [--stated FOLDER] [--errors]
"""

import argparse
import gzip
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from factwalk import gazetteer
from factwalk.core.result import Entity
from factwalk.kb.known_entities import WIKIDATA
from factwalk.kb.store import KnowledgeBase
from factwalk.kb.views import Extraction
from lab.kb.labelled_links import Labelled, aligned, extracted, knowledgenet, redocred_halves
from lab.kb.stated import KEPT


class Name(NamedTuple):
    """A labelled name, and the entity of ours that it belongs to, if any does."""

    document: str
    words: str
    label: str
    entity: Entity | None


def read(labelled: Sequence[Labelled], kept: Path | None) -> tuple[list[Extraction], list[Name]]:
    """The documents' extractions, and their labelled names."""
    extractions = extracted(labelled, kept)
    return extractions, [
        Name(document.id, document.text[slice(*span)], label, aligned(extraction, span))
        for (document, labels), extraction in zip(labelled, extractions, strict=True)
        for span, label in labels.items()
    ]


def score_links(names: Sequence[Name], held: set[str], errors: bool) -> None:
    """The annotators left many names unlinked that Wikidata has, so precision is given with and without those."""
    counts = Counter()
    for name in names:
        ours = next((link for link in name.entity.links if link.startswith(WIKIDATA)), "") if name.entity else ""
        right = bool(ours) and ours == name.label
        counts.update(right=right, linked=bool(ours and name.label), unlabelled=bool(ours and not name.label))
        counts.update(held=name.label in held)
        if errors and not right and (ours or name.label in held):
            seen = name.entity and (name.entity.name, name.entity.type, name.entity.within, name.entity.roles)
            true, guess = (link.removeprefix(WIKIDATA) or "NIL" for link in (name.label, ours))
            print(f"  {name.words!r} is {true}, not {guess}: {seen}")
    right, linked = counts["right"], counts["linked"]
    print(f"Links: precision {right / linked:.3f} of {linked} names that have a label", end=", ")
    print(
        f"{right / (linked + counts['unlabelled']):.3f} if the {counts['unlabelled']} without one are all wrong",
        end="; ",
    )
    print(f"recall {right / counts['held']:.3f} of the {counts['held']} that the index holds")


def b_cubed(true: Sequence[str], ours: Sequence[str]) -> tuple[float, float, float]:
    """Precision, recall and F1 over mentions (Bagga and Baldwin 1998)."""
    both = Counter(zip(true, ours, strict=True))
    sizes = Counter(ours), Counter(true)
    precision = sum(n * n / sizes[0][guess] for (_, guess), n in both.items()) / len(true)
    recall = sum(n * n / sizes[1][truth] for (truth, _), n in both.items()) / len(true)
    return precision, recall, 2 * precision * recall / (precision + recall)


def ceaf(true: Sequence[str], ours: Sequence[str]) -> float:
    """Mention CEAF (Luo 2005). Both sides have the same mentions, so precision, recall and F1 are one."""
    rows, columns = (np.unique(np.array(side), return_inverse=True)[1] for side in (true, ours))
    overlap = np.zeros((rows.max() + 1, columns.max() + 1), np.int32)
    np.add.at(overlap, (rows, columns), 1)
    return overlap[linear_sum_assignment(overlap, maximize=True)].sum() / len(true)


def score_clusters(
    title: str, extractions: list[Extraction], names: Sequence[Name], by_article: bool, errors: bool
) -> None:
    """All documents go into one store. A name that the parser missed is a cluster of its own.

    Re-DocRED says nothing of which entities two articles share, so there each cluster is scored article by article.
    """
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        kb.put(extractions)
        found = {key: kb.entity(key).id for key in {name.entity.id for name in names if name.entity}}
    true = [name.label for name in names]
    systems = {
        "factwalk": [found[name.entity.id] if name.entity else str(i) for i, name in enumerate(names)],
        "same entity name": [name.entity.name.lower() if name.entity else str(i) for i, name in enumerate(names)],
        "same words": [name.words.lower() if name.entity else str(i) for i, name in enumerate(names)],
    }
    for system, clusters in systems.items():
        scoped = [name.label.partition("/")[0] * by_article + " " + c for name, c in zip(names, clusters, strict=True)]
        precision, recall, f1 = b_cubed(true, scoped)
        print(f"{title}, {system}: B3 P {precision:.3f} R {recall:.3f} F1 {f1:.3f}; CEAF {ceaf(true, scoped):.3f}")
        if errors and system == "factwalk":
            _show_errors(names, true, scoped)


def _show_errors(names: Sequence[Name], true: Sequence[str], ours: Sequence[str]) -> None:
    for kind, keys, parts in (("split", true, ours), ("joined", ours, true)):
        groups: dict[str, dict[str, str]] = {}
        for name, key, part in zip(names, keys, parts, strict=True):
            seen = (
                f"{name.entity.name}:{name.entity.type[:3]}{'*' * bool(name.entity.links)}"
                if name.entity
                else f"?{name.words}"
            )
            groups.setdefault(key, {}).setdefault(part, seen)
        for group in (group for group in groups.values() if len(group) > 1):
            print(f"  {kind}: {' | '.join(group.values())}")


def main() -> None:
    """Prints every figure."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--split", choices=("dev", "train"), default="dev")
    options.add_argument("--stated", type=Path, help=KEPT)
    options.add_argument("--errors", action="store_true")
    given = options.parse_args()
    with gzip.open(given.data / "wikidata/entities.jsonl.gz") as lines:
        held = {WIKIDATA + json.loads(line)["id"] for line in lines}
    extractions, names = read(knowledgenet(given.data, given.split), given.stated)
    score_links(names, held, given.errors)
    score_clusters("KnowledgeNet", extractions, [name for name in names if name.label], False, given.errors)
    extractions, names = read(redocred_halves(given.data, given.split), given.stated)
    score_clusters("Re-DocRED halves", extractions, names, True, False)
    # The set takes "German" and "Germany" for two entities. KnowledgeNet and the knowledge base take them for one.
    names = [name for name in names if not gazetteer.demonym(name.words)]
    score_clusters("Re-DocRED halves without demonyms", extractions, names, True, given.errors)


if __name__ == "__main__":
    main()
