from itertools import islice
from pathlib import Path

import pytest

from factwalk.api import Factwalk, runner

FILES = Path(__file__).parents[2] / "examples" / "files"
TEXTS = [{"id": f"d{year}", "text": f"Ann Lee was born in {year}."} for year in range(1950, 1956)]


@pytest.fixture
def parsed(parser, monkeypatch):
    """The ids of the documents that reach the real parser."""
    seen, parse = [], parser.parse
    monkeypatch.setattr(parser, "parse", lambda batch: seen.extend(each.id for each in batch) or parse(batch))
    return seen


@pytest.fixture
def stored(stages, tmp_path):
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        yield factwalk


def test_a_run_that_was_cut_short_goes_on_and_gives_every_result(stored, parsed, factwalk, monkeypatch):
    monkeypatch.setattr(runner, "BATCH_CHARACTERS", 2 * runner.LEAST_CHARACTERS)
    list(islice(stored.stream(TEXTS), 3))
    parsed.clear()
    results = list(stored.stream(TEXTS))
    assert parsed == ["d1954", "d1955"]
    assert results == list(factwalk.stream(TEXTS))


def test_files_keep_their_layout_in_the_store(stored, parsed):
    first = list(stored.stream(FILES))
    changes = stored.kb.changes().next
    parsed.clear()
    assert (list(stored.stream(FILES)), parsed, stored.kb.changes().next) == (first, [], changes)
    assert {document.id for document, _ in stored.kb.outdated("newer") if document.layout} >= {str(FILES / "sale.docx")}


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"text": "Ann Lee was born in Oslo."}, {}),
        ({"date": "2020-01-05"}, {}),
        ({"mentions": [{"start": 0, "end": 7, "id": "a"}]}, {}),
        ({}, {"schema": "wikidata"}),
        ({}, {"min_confidence": 0.1}),
        ({}, {"unasserted": True}),
    ],
)
def test_anything_that_may_change_a_result_has_it_done_again(stored, parsed, change, options):
    list(stored.stream(TEXTS[0]))
    list(stored.stream(TEXTS[0] | change, **options))
    assert parsed == ["d1950"] * 2


def test_a_new_date_outdates_the_results_in_other_schemas(stored, parsed):
    dated = TEXTS[0] | {"date": "2020-01-05"}
    for document, schema in [(TEXTS[0], "dbpedia"), (dated, "wikidata"), (dated, "dbpedia")]:
        list(stored.stream(document, schema=schema))
    assert len(parsed) == 3


def test_the_later_of_two_texts_stays_even_if_it_was_there_before(stored):
    for _ in range(2):
        list(stored.stream([TEXTS[1] | {"id": "d1950"}, TEXTS[0]]))
        assert stored.kb.document("d1950").text == TEXTS[0]["text"]


def test_the_work_of_the_callers_own_stage_is_never_taken_for_done(stages, parsed, tmp_path):
    class Mine:
        parse = staticmethod(stages["parser"].parse)

    for own in ({"parser": Mine()}, {"parser": Mine()}, {}):
        with Factwalk(tmp_path / "facts.db", **stages | own) as factwalk:
            list(factwalk.stream(TEXTS[0]))
    assert len(parsed) == 3
