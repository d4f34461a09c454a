"""The whole stage, with the real model."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core.document import Document, KnownName
from factwalk.core.parse import Parse
from factwalk.parser.boundaries import LONGEST_SENTENCE
from factwalk.parser.language import NOT_ENGLISH

WEDNESDAY = datetime.date(2024, 1, 10)


@pytest.fixture(scope="module")
def read(parser):
    """A text's mentions in order, each with its own characters."""

    def read(text, **fields):
        (parse,) = parser.parse([Document(text=text, **fields)])
        return [(text[slice(*sentence.span(m))], m) for sentence in parse.sentences for m in sentence.mentions]

    return read


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Prof. Hana Dvorak's lab is at the University of Leeds.",
            {"Hana Dvorak": "PERSON", "University of Leeds": "ORGANIZATION", "Leeds": "GPE"},
        ),
        ("He moved to Tucson, Arizona.", {"Tucson": "GPE", "Arizona": "GPE"}),
        (
            "The Oslo-based Wrenfield Marine, Inc. hired Senator Tom Aldous.",
            {"Oslo": "GPE", "Wrenfield Marine, Inc.": "ORGANIZATION", "Tom Aldous": "PERSON"},
        ),
        ('She wrote the novel "A House of Reeds".', {"A House of Reeds": "WORK"}),
        ("Copper Harvest is a 1998 film by Jon Aske.", {"Copper Harvest": "WORK", "Jon Aske": "PERSON"}),
        ("Marlow Drinks was sold to Tessel Foods.", {"Marlow Drinks": "ORGANIZATION", "Tessel Foods": "ORGANIZATION"}),
        ("IDA OKONEDO DIED IN LAGOS.", {"IDA OKONEDO": "PERSON", "LAGOS": "GPE"}),
        (
            "She is a Catholic and a Democrat, and speaks French.",
            {"Catholic": "CONCEPT", "Democrat": "ORGANIZATION", "French": "CONCEPT"},
        ),
    ],
)
def test_names_are_tight_and_typed(read, text, names):
    assert {words: m.type for words, m in read(text) if m.kind == "name"} == names


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The Brindle aerodrome opened in 1930.", "Brindle aerodrome"),
        ("Marta Voss plays for the Norway national football team.", "Norway national football team"),
        ("The bank is at 20 Fenchurch Street.", "20 Fenchurch Street"),
        ("She wrote the novel Under the Hill.", "Under the Hill"),
        ("He was the son of Philip V of Spain.", "Philip V of Spain"),
        ("Crystal Instruments (CI) was founded in 1996.", "Crystal Instruments"),
        ("She was born in Trinidad and Tobago.", "Trinidad and Tobago"),
        ("He lives in Cupertino California with his wife.", "Cupertino"),
        ("Does Owen Marsh, a native of Leeds, work for Siemens?", "Owen Marsh"),
        ("Will Tessel Foods buy Marlow Drinks?", "Tessel Foods"),
        ("Dean Aldous is an economist.", "Dean Aldous"),
        ("Robert Steven Aldous FRSE was a statistician.", "Robert Steven Aldous"),
    ],
)
def test_a_name_is_whole(read, text, name):
    assert name in [words for words, m in read(text) if m.kind == "name"]


def test_a_demonym_is_its_own_entity_with_its_country_as_value(read):
    found = dict(read("Ida Berg is a Swedish poet who lives in Sweden."))
    assert (found["Swedish"].type, found["Swedish"].name, found["Swedish"].value) == ("GPE", "Swedish", "Sweden")
    assert found["Swedish"].entity != found["Sweden"].entity


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Ida Berg is a famous Swedish marine biologist.", ["marine biologist"]),
        (
            "Ida Berg, the former chief financial officer, died of lung cancer.",
            ["chief financial officer", "lung cancer"],
        ),
        ("Vice President Ida Berg plays the cello.", ["Vice President", "cello"]),
        ("Ida Berg was editor-in-chief and co-founder.", ["editor-in-chief", "co-founder"]),
        ("Ida Berg is the Chief Marketing Officer.", ["Chief Marketing Officer"]),
        ("Ida Berg is Vice President of Sales and Chief Engineer.", ["Vice President of Sales", "Chief Engineer"]),
        ("Ida Berg holds a Bachelor of Arts in History.", ["Bachelor of Arts", "History"]),
        ("Ida Berg earned a Master's Degree.", ["Master's Degree"]),
        ("Ida Berg was Vice-Chairman.", ["Vice-Chairman"]),
        ("Ida Berg is the president of Siemens.", ["president"]),
        ("Liechtenstein uses the Swiss franc.", ["Swiss franc"]),
        ("Ida Berg sings rhythm and blues.", ["rhythm and blues"]),
        ("Redshift is a science fiction film.", ["science fiction film", "science fiction"]),
    ],
)
def test_terms_keep_only_their_defining_modifiers(read, text, terms):
    assert [words for words, m in read(text) if m.kind == "term"] == terms


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("on Feb. 2nd, 1961", ["1961-02-02"]),
        ("on the 3rd of May 1950", ["1950-05-03"]),
        ("on 1950-05-03", ["1950-05-03"]),
        ("on 25/12/2003 and 12/26/2003", ["2003-12-25", "2003-12-26"]),
        ("on 01/02/2003", [None]),
        ("on 30 February 1999", [None]),
        ("in June 1936", ["1936-06"]),
        ("in 44 BC", ["-0043"]),
        ("in 1902–1977", ["1902", "1977"]),
        ("in 1994–97", ["1994", "1997"]),
        ("on 3–5 May 1990", ["1990-05-03", "1990-05-05"]),
        ("from 12 December to 3 January 1977", ["1976-12-12", "1977-01-03"]),
        ("yesterday", ["2024-01-09"]),
        ("on Friday", ["2024-01-05"]),
        ("last month", ["2023-12"]),
        ("three years ago", ["2021"]),
        ("on 4 December", ["2023-12-04"]),
        ("with 2000 soldiers", ["2000"]),
        ("with $3.5 billion, £2m and two hundred thousand books", ["3500000000", "2000000", "200000"]),
        ("with 1,250 km of cable", ["1250"]),
    ],
)
def test_literals_have_their_normal_form(read, text, values):
    assert [m.value for _, m in read(f"Ida Berg left {text}.", date=WEDNESDAY) if m.kind == "literal"] == values


def test_literal_spans_and_types(read):
    found = read("Ida, 54, paid $2 million for 2000 sheep in 15 days; see www.example.org or ISBN 978-3-16-148410-0.")
    assert [(words, m.type) for words, m in found if m.kind == "literal"] == [
        ("54", "NUMBER"),
        ("$2 million", "NUMBER"),
        ("2000", "NUMBER"),
        ("15 days", "NUMBER"),
        ("www.example.org", "TEXT"),
        ("978-3-16-148410-0", "TEXT"),
    ]


def test_a_relative_date_is_never_guessed(read):
    assert not [m for _, m in read("Ida Berg left yesterday.") if m.type == "DATE"]
    assert [m.value for _, m in read("Ida Berg was born on 4 May.", date=WEDNESDAY) if m.type == "DATE"] == [None]
    assert [m.value for _, m in read("Ida Berg will leave on Friday.", date=WEDNESDAY) if m.type == "DATE"] == [
        "2024-01-12"
    ]


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("Ida Maria Berg is a poet. Dr Berg teaches in Lund.", "Berg", "Ida Maria Berg"),
        ("The Nordic Timber Council (NTC) met. The NTC has ten members.", "NTC", "Nordic Timber Council"),
        ("Tom Aldous, better known as Fenwick, is a rapper.", "Fenwick", "Tom Aldous"),
        ("Wrenfield Marine makes boats. Wrenfield employs ten people.", "Wrenfield", "Wrenfield Marine"),
        ("Peter Berg married Susan Berg. Mrs Berg is a judge.", "Berg", "Susan Berg"),
        ("Susan Berg met Peter Lund in Oslo. He was a pilot.", "He", "Peter Lund"),
        (
            "Tom Aldous (born 1950) is a painter. He studied under Paul Roy. The school was small. He moved to Rome.",
            "He",
            "Tom Aldous",
        ),
        ("After his release, Tom Aldous moved to Rome.", "his", "Tom Aldous"),
        ("Wrenfield Marine is a shipyard in Hull. It was founded in 1921 to build tugs.", "It", "Wrenfield Marine"),
        ("Wrenfield Marine is based in Hull. The firm has ten ships.", "firm", "Wrenfield Marine"),
        ("Ida Berg attended Lund University, where she read law.", "where", "Lund University"),
        ("Ida Berg is a poet who lives in Lund.", "who", "Ida Berg"),
        ('Tom Aldous was there. "I grew up in Hull," said Ida Berg.', "I", "Ida Berg"),
        ("Hello, I am Ida Berg. My home is in Lund.", "My", "Ida Berg"),
        ("At Wrenfield Marine, we build tugs. Our yard is in Hull.", "Our", "Wrenfield Marine"),
        ("Tom Aldous, known as Fenwick, Fen or Big Tom, is a rapper.", "Big Tom", "Tom Aldous"),
        ("Itzuki Yamada (山田五紀, born 3 May 1966) is a wrestler.", "山田五紀", "Itzuki Yamada"),
        ("Joe Aldous\n\nJoseph Cooper Aldous is a golfer.", "Joe Aldous", "Joseph Cooper Aldous"),
        ("Christopher Aldous is a pilot. Chris lives in Oslo.", "Chris", "Christopher Aldous"),
        ("Tessel Labs is a company based in Cary, North Carolina that makes sensors.", "that", "Tessel Labs"),
        ("Ida Berg studied at Lund University in Sweden, where she read law.", "where", "Lund University"),
        ("Aldous Press was a printing office in Venice. The press closed in 1597.", "press", "Aldous Press"),
        ("Ida Berg married Tom Aldous in 1990. They live in Oslo.", "They", "Ida Berg"),
        ("Tessel Foods\n\nFounded in 2001, we make jam.", "we", "Tessel Foods"),
        ("Tom Aldous: Where do you live?\n\nIda Berg: I live in Oslo.", "I", "Ida Berg"),
        ("Tom Aldous was there. Ida Berg said, 'I grew up in Hull.'", "I", "Ida Berg"),
        ("Greece is small. Athens is old. The country joined the euro in 2001.", "country", "Greece"),
        ("My home is in Lund.", "My", "I"),
        ("Ida Berg is a poet. Her father was a miner. He died in 1990.", "He", "Ida Berg's father"),
    ],
)
def test_the_last_such_mention_stands_for(read, text, words, name):
    assert dict(read(text))[words].name == name


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("Peter Berg and Susan Berg are judges.", "Peter Berg", "Susan Berg"),
        ("Tom Aldous Jr. is the son of Tom Aldous.", "Tom Aldous Jr.", "Tom Aldous"),
        ("Susan Berg is a judge. He was born in Hull.", "Susan Berg", "He"),
        ("George Washington never lived in Washington.", "George Washington", "Washington"),
        ("Ida Berg (née Holt) is the daughter of Peter Holt.", "Ida Berg", "Peter Holt"),
        ("Peter Holt is the chief executive of Holt, a shipping company.", "Peter Holt", "Holt"),
        ("Tessel GmbH is a subsidiary of Tessel Group plc.", "Tessel GmbH", "Tessel Group plc"),
        ("Tessel Marine Inc. grew fast. Tessel Corporation did not.", "Tessel Marine Inc.", "Tessel Corporation"),
        ("Wrenfield Marine is a subsidiary of Wrenfield.", "Wrenfield Marine", "Wrenfield"),
        ("B. R. Chopra produced the film, and Ravi Chopra directed.", "B. R. Chopra", "Ravi Chopra"),
        ("His father was Mohan Kale, a miner.", "His", "Mohan Kale"),
        ("Tom Aldous works for Tessel Foods as head of its bakery.", "Tom Aldous", "its"),
        ("Berg was born in Oslo, the daughter of a miner and of Eva Berg.", "Berg", "Eva Berg"),
        ("Tom Aldous thanked him.", "Tom Aldous", "him"),
        ("I met Tom Aldous in Hull.", "I", "Tom Aldous"),
    ],
)
def test_two_entities_stay_two(read, text, one, other):
    found = dict(read(text))
    assert found[one].entity != found[other].entity


def test_unresolved_pronouns_share_an_entity_and_an_empty_it_has_none(read):
    found = dict(read("It is clear that he sold his farm."))
    assert found["he"].entity == found["his"].entity
    assert "It" not in found


def test_a_couples_they_is_not_their_childrens(read):
    assert "They" not in dict(read("Ida Berg and her husband have two sons. They study in Oslo."))


def test_a_known_name_becomes_a_mention(read):
    found = dict(
        read("Ida Berg works at blue harbour.", known_names=[KnownName(start=18, end=30, type="ORGANIZATION")])
    )
    assert (found["blue harbour"].kind, found["blue harbour"].type) == ("name", "ORGANIZATION")


def test_asides_and_abbreviations_end_no_sentence(parser):
    sentences = ["Ida Berg (b. 3 May 1950. Lund) joined Tessel Inc. in 1990.", "Dr. J. R. Lund hired her."]
    (parse,) = parser.parse([Document(text=" ".join(sentences))])
    assert [sentence.text for sentence in parse.sentences] == sentences


def test_another_language_gives_a_notice_and_nothing_else(parser):
    (parse,) = parser.parse([Document(text="Ida Berg ist in einer kleinen Stadt geboren.")])
    assert (parse.sentences, parse.notices) == ([], [NOT_ENGLISH])


def test_technical_words_are_not_taken_for_another_language(read):
    assert "levothyroxine" in dict(read("Doctors prescribe levothyroxine for hypothyroidism."))


def test_wed_is_no_pronoun(read):
    assert "we" not in dict(read("Ida Berg wed Tom Aldous in 1964."))


def test_a_parse_depends_on_its_document_alone(parser):
    documents = [
        Document(text=f"{name} founded Tessel Foods. She ran it until 1990.") for name in ("Ida Berg", "Eva Holt")
    ]
    together = parser.parse([*documents, Document(text="")])
    assert together[:2] == [parser.parse([document])[0] for document in reversed(documents)][::-1]
    assert Parse.model_validate_json(together[0].model_dump_json()) == together[0]


def test_coreference_crosses_chunks_and_the_vocabulary_does_not_grow(parser, read):
    before = len(parser._syntax.nlp.vocab.strings)
    filler = "".join(f"The harvest of plot zq{number} was poor.\n\n" for number in range(600))
    found = dict(read(f"Ida Berg is a farmer.\n\n{filler}Berg sold her land."))
    assert found["her"].entity == found["Berg"].entity == found["Ida Berg"].entity
    assert len(parser._syntax.nlp.vocab.strings) == before


def check_invariants(text, parse):
    for sentence in parse.sentences:
        count = len(sentence.words)
        assert 0 < count <= LONGEST_SENTENCE
        assert sentence.text == text[sentence.starts[0] : sentence.ends[-1]]
        assert sum(head == index for index, head in enumerate(sentence.heads)) == 1
        assert all(0 <= head < count for head in sentence.heads)
        assert all(0 <= m.first <= m.head < m.stop <= count for m in sentence.mentions)
        assert all((m.entity is None) == (m.kind == "literal") for m in sentence.mentions)
        assert len({(m.first, m.stop) for m in sentence.mentions}) == len(sentence.mentions)


def test_an_endless_sentence_becomes_valid_trees(parser):
    text = "The guests were " + ", ".join(f"Ida Berg{chr(97 + number % 26)}" for number in range(500))
    (parse,) = parser.parse([Document(text=text)])
    check_invariants(text, parse)
    assert sum(m.kind == "name" for sentence in parse.sentences for m in sentence.mentions) == 500


PIECES = """Ida Berg Tessel Inc. Jr. Dr. he her it they I we who where that the company father said of in and is born
May - – $ million , . ( ) " “ ” 's : [1] ** 🙂 � last Friday ago years BC aka Swedish 0 1/2/2003 & or rock roll airport
Street Spain V wife 山田 Under their GmbH"""
WORDS = [*PIECES.split(), "3\n1950", "\n", "\n\n"]


@given(st.lists(st.sampled_from(WORDS), max_size=40), st.sampled_from([" ", ""]))
def test_any_text_gives_a_valid_parse(parser, words, joint):
    text = joint.join(words)
    check_invariants(text, parser.parse([Document.model_construct(id="d", text=text, date=WEDNESDAY)])[0])
