"""The name recogniser's network and features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.document import Document
from factwalk.parser.recogniser import DILATIONS, neighbours


def names(parser, text):
    (parse,) = parser.parse([Document(text=text)])
    return {text[slice(*s.span(m))]: m.type for s in parse.sentences for m in s.mentions if m.kind == "name"}


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_a_convolution_reads_only_its_own_sentence(lengths):
    sentences = [number for number, length in enumerate(lengths) for _ in range(length)]
    for index, row in enumerate(neighbours(np.array(sentences, np.int32)).tolist()):
        own = {other for other, sentence in enumerate(sentences) if sentence == sentences[index]}
        wanted = [index + side * step for step in DILATIONS for side in (-1, 0, 1)]
        assert row == [other if other in own else -1 for other in wanted]


def test_a_long_text_has_the_names_of_its_sentences(parser):
    found = names(parser, "It rained all day. " * 100 + "Ida Berg works for Siemens in Munich.")
    assert found == {"Ida Berg": "PERSON", "Siemens": "ORGANIZATION", "Munich": "GPE"}


@pytest.mark.parametrize(
    "text",
    [
        "Ida Berg has a degree in Marine Biology and a minor in Drama.",
        "Ida Berg is a Licensed Mortgage Broker.",
        "Playwright Ida Berg died.",
        "Ida Berg plays Folk music.",
    ],
)
def test_capitals_make_no_name_of_a_subject_or_a_job(parser, text):
    assert names(parser, text) == {"Ida Berg": "PERSON"}


@pytest.mark.parametrize(
    ("text", "name", "type_"),
    [
        ("Lena's Bakery is a family business in Ohio.", "Lena's Bakery", "ORGANIZATION"),
        ("Waiting for the Tide is a novel by Ida Berg.", "Waiting for the Tide", "WORK"),
        ("The asteroid 3200 Phaethon was discovered in 1983.", "3200 Phaethon", "LOCATION"),
        ("The Peugeot 205 was built in France.", "Peugeot 205", "PRODUCT"),
    ],
)
def test_a_name_keeps_its_small_words_and_numbers(parser, text, name, type_):
    assert names(parser, text).get(name) == type_


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Francis Lascelles (Frank) Aldous was a farmer.", "Francis Lascelles (Frank) Aldous"),
        ("Dr. Arash 'Ash' Yazdi is a dentist.", "Arash 'Ash' Yazdi"),
        ("Ida Rahman (Bengali: ইদা রহমান; born 1980) is a diplomat.", "ইদা রহমান"),
        ("She attended the University of Colorado, Boulder.", "University of Colorado, Boulder"),
        ("She chairs the Standing Committee on the Environment.", "Standing Committee on the Environment"),
        ("He works for the Washington, D.C.-based Tessel Group.", "Tessel Group"),
    ],
)
def test_a_name_is_neither_cut_nor_run_on(parser, text, name):
    assert name in names(parser, text)
