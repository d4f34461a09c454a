"""Cleaning, casing, language and sentence limits: none needs the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.parser.boundaries import LONGEST_SENTENCE, MUST, sentence_starts
from factwalk.parser.casing import recase
from factwalk.parser.cleaning import LONGEST_BLOCK, clean
from factwalk.parser.language import NOT_ENGLISH, PARTLY_ENGLISH, english_blocks

PIECES = [
    "Ann",
    "lee",
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
    "*",
    "**",
    "_",
    "[1]",
    "- ",
    "# ",
    "-",
    ".",
    "•",
    "🙂",
    "\ud800",
    "\0",
    "ß",
    "İ",
]
messy = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        (
            "The mill was sold to Harriet\r\nCole, who ran it until\r\n1950.",
            ["The mill was sold to Harriet Cole, who ran it until 1950."],
        ),
        (
            "Early life\nHarriet Cole was born on a farm in Devon.",
            ["Early life", "Harriet Cole was born on a farm in Devon."],
        ),
        ("# Staff\n- Ida Berg\n- Tom Lund\n1. Eva Holt", ["Staff", "Ida Berg", "Tom Lund", "Eva Holt"]),
        ("Ida Berg\nTom Lund\nEva Holt", ["Ida Berg", "Tom Lund", "Eva Holt"]),
        ("Name: Ida Berg\nBorn: 1950", ["Name: Ida Berg", "Born: 1950"]),
        ("She is an engi-\nneer at an Oslo-\nbased firm.", ["She is an engineer at an Oslo-based firm."]),
        ("Cole[2] left.[3][citation needed]She *never*  came\u00a0back 🙂 .", ["Cole left. She never came back ."]),
        ("See [Ida Berg](https://example.org/ida) of __Lund &amp; Co__.", ["See Ida Berg of Lund & Co."]),
        ("> Ida Berg has worked at\n> the mill since 1990.", ["Ida Berg has worked at the mill since 1990."]),
        ("Skills • Sailing | Chess", ["Skills", "Sailing", "Chess"]),
        ("file_name_here is 2 * 3", ["file_name_here is 2 * 3"]),
        (" \n\t", []),
    ],
)
def test_layout_and_markup_are_read_as_prose(text, blocks):
    assert [block.text for block in clean(text)] == blocks


@given(messy)
def test_every_character_keeps_its_offset(text):
    last = -1
    for block in clean(text):
        assert block.text == " ".join(block.text.split())
        for character, offset in zip(block.text, block.offsets, strict=True):
            assert offset > last
            assert character in (text[offset], " ")
            last = offset


@pytest.mark.parametrize("unit", ["word ", "x", "One sentence. "])
def test_a_huge_block_is_cut_and_nothing_is_lost(unit):
    blocks = [block.text for block in clean(unit * 12_000)]
    assert max(map(len, blocks)) <= LONGEST_BLOCK
    assert "".join(blocks).replace(" ", "") == unit.replace(" ", "") * 12_000


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("HARRIET OKONEDO JOINED IBM IN NEW YORK. SHE LEFT.", "Harriet Okonedo joined IBM in New York. She left."),
        ("peter okonedo studied at the university of leeds", "Peter Okonedo studied at the University of Leeds"),
        ("She used HTML, CSS, JSON, XML, SQL daily.", "She used HTML, CSS, JSON, XML, SQL daily."),
    ],
)
def test_capitals_are_restored(text, usual):
    assert recase(text) == usual


@given(messy)
def test_recasing_keeps_the_length(text):
    assert [len(recase(form)) for form in (text, text.upper(), text.lower())] == [
        len(text),
        len(text.upper()),
        len(text.lower()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ida Berg wurde in Bremen geboren.",
        "Ida Berg nació en Lima en 1950.",
        "Ida Berg est née à Lille.",
        "Ida Berg is geboren in Utrecht en was een schrijver.",
        "Ida Berg syntyi Turussa vuonna 1950 ja muutti Helsinkiin.",
        "IDA BERG WURDE IN BREMEN GEBOREN UND LEBT DORT.",
        "Ида Берг родилась в Москве.",
        "伊达出生于北京。",
    ],
)
def test_other_languages_give_a_notice(text):
    assert english_blocks(clean(text)) == ([], [NOT_ENGLISH])


@pytest.mark.parametrize(
    "text",
    [
        "Hi",
        "Juan de la Cruz, Ludwig van der Rohe, Leonardo da Vinci",
        "Ida Berg (Ида Берг), poet",
        "Escherichia coli causes gastroenteritis.",
        "ida okonedo lives in los angeles",
        "Luis Mora directed La vida es un sueño.",
    ],
)
def test_short_english_and_bare_names_do_not(text):
    assert english_blocks(clean(text))[1] == []


def test_only_the_foreign_paragraph_is_left_out():
    blocks, notices = english_blocks(
        clean("Ida Berg was born in the north.\n\nElle est née dans une petite ville du nord.")
    )
    assert ([block.text for block in blocks], notices) == (["Ida Berg was born in the north."], [PARTLY_ENGLISH])


@given(
    st.lists(st.sampled_from(["Ann", "met", ",", ";", "(", ")", "and", "Inc."]), min_size=1, max_size=9),
    st.integers(1, 90),
)
def test_no_stretch_between_certain_starts_is_too_long(unit, repeats):
    words = unit * repeats
    starts = [index for index, start in enumerate(sentence_starts(words, [True] * len(words))) if start == MUST]
    assert max(stop - first for first, stop in zip(starts, [*starts[1:], len(words)], strict=True)) <= LONGEST_SENTENCE
