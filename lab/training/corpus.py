"""All that training reads, parsed and in one file, so that the later steps can run on another machine."""

import lzma
import pickle
from pathlib import Path
from typing import NamedTuple

from factwalk.core.parse import Sentence
from lab.training.corpora import descriptions
from lab.training.samples import Sample, load_samples, load_sentences
from lab.training.selection import USES

FILE = "corpus.pickle.xz"


class Corpus(NamedTuple):
    """The held-out sentences are in neither of the other two parts."""

    labelled: list[Sample]
    held_out: list[Sample]
    sentences: dict[str, list[Sentence]]
    """By set, labelled or not."""
    descriptions: dict[str, tuple[list[str], list[str]]]


def prepare(data: Path, work: Path) -> Corpus:
    """Parses the sets."""
    samples = [sample for source in USES for sample in load_samples(data, work, source)]
    held_out = [sample for sample in samples if sample.calibrates]
    seen, sentences = {sample.sentence.text for sample in held_out}, {}
    for source in USES:
        fresh = {each.text: each for each in load_sentences(data, work, source) if each.text not in seen}
        sentences[source] = [sentence for sentence in fresh.values() if len(sentence.mentions) > 1]
        seen.update(fresh)
    return Corpus([sample for sample in samples if not sample.calibrates], held_out, sentences, descriptions(data))


def save(corpus: Corpus, work: Path) -> None:
    """Writes it into the work folder."""
    with lzma.open(work / FILE, "wb", preset=2) as file:
        pickle.dump(corpus, file)


def load(work: Path) -> Corpus:
    """What `save` wrote."""
    return pickle.loads(lzma.decompress((work / FILE).read_bytes()))
