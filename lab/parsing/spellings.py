"""Counts how English words are capitalised inside a sentence: python -m lab.parsing.spellings --data FOLDER"""

import gzip
import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from factwalk.core.spellings import SPELLINGS
from lab.parsing import corpora

WORD = re.compile(r"[^\W\d_]+|[.!?:\"\n]")


def texts(data: Path) -> list[str]:
    found = [p.text for p in corpora.docred(data / "docred/train.json.gz")]
    found += [p.text for p in corpora.knowledgenet(data / "knowledgenet/train.jsonl")]
    found += [p.text for p in corpora.gap(data / "gap/gap-development.tsv")]
    found += [document.text for document in corpora.gum(data / "gum/train.conllu.gz")]
    found += [" ".join(row["tokens"]) for row in corpora.read_lines(data / "fewrel/train.jsonl.gz")]
    return found + [" ".join(row["context"]) for row in corpora.read_lines(data / "core/train.jsonl.gz")]


def main() -> None:
    forms, pairs = defaultdict(Counter), defaultdict(Counter)
    for text in texts(corpora.arguments(__doc__).parse_args().data):
        words = WORD.findall(text)
        for (before, word), (_, after) in pairwise(pairwise([*words, "."])):
            if before.isalpha() and word.isalpha():
                forms[word.lower()][word] += 1
                pairs[f"{word} {after}".lower()][f"{word} {after}"] += after.isalpha()
    usual = {word: counts.most_common(1)[0][0] for word, counts in forms.items() if counts.total() >= 2}
    lines = list(usual.values())
    for pair, counts in pairs.items():
        form, count = counts.most_common(1)[0]
        expected = [usual.get(word, word.title()) for word in pair.split()]
        if count >= 3 and form.istitle() and form.split() != expected:
            lines.append(form)
    SPELLINGS.write_bytes(gzip.compress("\n".join(sorted(lines)).encode(), mtime=0))
    print(f"{len(usual)} words and {len(lines) - len(usual)} pairs")


if __name__ == "__main__":
    main()
