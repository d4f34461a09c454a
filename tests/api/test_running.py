import itertools
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.api import Document, Factwalk, Failure
from factwalk.api.pipeline import SLICE_TOKENS, Pipeline
from factwalk.api.runner import BATCH_CHARACTERS, Runner, shared_out
from factwalk.core.batching import batches
from factwalk.core.errors import BadInputError, BadSchemaError, StageError
from tests.api.stand_ins import stand_ins


@given(st.lists(st.integers(0, 30)), st.integers(1, 20))
def test_batches_keep_every_item_in_order_and_within_bounds(sizes, most):
    groups = list(batches(sizes, int, most))
    assert [size for group in groups for size in group] == sizes
    assert all(sum(group) <= most or len(group) == 1 for group in groups)
    assert all(sum(group) + after[0] > most for group, after in itertools.pairwise(groups))


@given(st.lists(st.integers(0, 40_000), max_size=30), st.integers(2, 4))
def test_sharing_out_keeps_every_document_in_order(sizes, workers):
    documents = [Document(id=str(number), text="a" * size) for number, size in enumerate(sizes)]
    groups = list(shared_out(documents, workers))
    assert [document for group in groups for document in group] == documents
    assert all(sum(len(each.text) for each in group) <= BATCH_CHARACTERS or len(group) == 1 for group in groups)


def test_one_batchs_worth_of_documents_still_reaches_every_worker():
    assert len(list(shared_out([Document(text="a" * 1000)] * 30, 4))) >= 4


def test_a_short_stream_is_cut_no_finer_than_there_are_workers():
    assert len(list(shared_out([Document(text="a" * 1000)] * 31, 2))) == 2


def test_a_stream_is_not_cut_up_for_a_worker_that_another_stream_wants():
    runner, documents = Runner(Pipeline, 2, calls_out=False, built_in=True), [Document(text="a" * 1000)] * 30
    first = runner.each_batch(len, documents)
    assert next(first) < 30
    assert list(runner.each_batch(len, documents)) == [30]
    first.close()
    assert len(list(runner.each_batch(len, documents))) == 2


def test_a_long_document_reaches_the_later_stages_in_slices():
    stages = stand_ins()
    Factwalk(**stages).extract("word " * (2 * SLICE_TOKENS + 5))
    assert stages["extractor"].sizes == [SLICE_TOKENS, SLICE_TOKENS, 5]


@pytest.mark.parametrize(("workers", "poison"), [(0, "raise"), (1, "raise"), (2, "die")])
def test_a_document_that_breaks_a_stage_fails_alone(workers, poison):
    documents = [{"id": str(n), "text": poison if n == 2 else "fine " * 2000} for n in range(12)]
    with Factwalk(workers=workers, **stand_ins()) as factwalk:
        outcomes = list(factwalk.stream(documents))
    assert [outcome.id for outcome in outcomes] == [document["id"] for document in documents]
    assert [(o.id, o.error.code) for o in outcomes if isinstance(o, Failure)] == [("2", "stage_failed")]


@pytest.mark.parametrize("workers", [0, 1])
def test_an_endless_source_is_streamed(workers):
    numbers = itertools.count()
    with Factwalk(workers=workers, **stand_ins()) as factwalk:
        assert next(factwalk.stream({"id": n, "text": ""} for n in numbers)).id == "0"
    assert next(numbers) < 1000


def test_texts_records_and_paths_mix(tmp_path):
    (tmp_path / "note.txt").write_text("Filed.")
    text, record, bad, file = Factwalk(**stand_ins()).stream(["Said.", {"id": "r", "text": "Kept."}, 7, tmp_path])
    assert (text.id[:2], record.id, file.id) == ("d_", "r", str(tmp_path / "note.txt"))
    assert bad.error.detail.startswith("document 3: ")


def test_a_text_given_to_stream_is_one_document_and_not_its_letters():
    assert len(list(Factwalk(**stand_ins()).stream("Some text."))) == 1


def test_extract_raises_what_stream_reports():
    factwalk = Factwalk(**stand_ins())
    with pytest.raises(StageError, match="IndexError"):
        factwalk.extract("raise")
    with pytest.raises(BadInputError, match="stream"):
        factwalk.extract(["One.", "Two."])


def test_bad_options_are_refused_before_any_document_is_read():
    factwalk = Factwalk(**stand_ins())
    with pytest.raises(BadSchemaError, match="dbpedia"):
        factwalk.stream([], schema="dbpeida")
    with pytest.raises(BadInputError, match="min_confidence"):
        factwalk.stream([], min_confidence=2)


def test_a_gateway_that_calls_services_imports_no_stage():
    code = (
        "import sys, factwalk.gateway; from factwalk.api import Factwalk;"
        "Factwalk(**dict.fromkeys(['parser', 'extractor', 'grounder'], 'http://localhost')).start();"
        "print({'spacy', 'onnxruntime', 'factwalk.parser', 'factwalk.grounder'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
