"""Stages without models, for testing what surrounds the stages. Each word of a text becomes a sentence."""

import os
import re
import signal
import time

from factwalk.core.facts import Facts
from factwalk.core.parse import Parse, Sentence


class WordParser:
    def parse(self, documents):
        for document in documents:
            if document.text == "raise":
                raise IndexError(document.text)
            if document.text.startswith("sleep "):
                time.sleep(float(document.text.split()[1]))
            if document.text == "die":
                os.kill(os.getpid(), signal.SIGKILL)
        return [Parse(document=d.id, sentences=list(map(_sentence, re.finditer(r"\w+", d.text)))) for d in documents]


def _sentence(word):
    columns = {"words": word[0], "lemmas": word[0], "starts": word.start(), "ends": word.end(), "heads": 0}
    columns |= {"pos": "X", "tags": "XX", "deps": "ROOT"}
    return Sentence(text=word[0], mentions=[], **{name: [value] for name, value in columns.items()})


class Silent:
    """An extractor and a grounder that find nothing, and note how much they were given."""

    def __init__(self):
        self.sizes = []

    def extract(self, sentences, task):
        self.sizes.append(len(sentences))
        return [None] * len(sentences)

    def ground(self, sentences, candidates, task):
        return [Facts() for _ in sentences]


def stand_ins():
    return {"parser": WordParser(), "extractor": Silent(), "grounder": Silent()}
