"""The real stages, embedded and as three services."""

import socket
from pathlib import Path

import httpx
import pytest

from factwalk.api import Factwalk, Result
from factwalk.core.errors import UnavailableError
from tests.api.processes import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
DOCUMENTS = [EXAMPLES / "harbour.txt", EXAMPLES / "news.jsonl", "", "😀 Åsa Berg was born in Malmö."]
STAGES = ["parser", "extractor", "grounder"]


@pytest.fixture(scope="module")
def services():
    with serving(*([f"factwalk.{stage}"] for stage in STAGES)) as urls:
        yield dict(zip(STAGES, urls, strict=True))


@pytest.mark.parametrize(
    "options", [{"unasserted": True}, {"method": "paper"}, {"schema": EXAMPLES / "deals.yaml", "min_confidence": 0.01}]
)
def test_embedded_and_separate_services_give_identical_results(factwalk, services, options):
    embedded = list(factwalk.stream(DOCUMENTS, **options))
    assert all(isinstance(result, Result) for result in embedded)
    assert any(result.relations for result in embedded)
    with Factwalk(workers=1, **services) as remote:
        assert list(remote.stream(DOCUMENTS, **options)) == embedded


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_document_gives_the_same_result_alone_and_in_a_batch(factwalk, method):
    alone = [result for document in DOCUMENTS for result in factwalk.stream(document, method=method)]
    assert alone == list(factwalk.stream(DOCUMENTS, method=method))


def test_an_empty_document_gives_an_empty_result(factwalk):
    result = factwalk.extract(" \n")
    assert result.entities == result.relations == result.open_relations == []


def test_a_service_names_the_fault_in_a_bad_call(services):
    response = httpx.post(f"{services['parser']}/parse", json={"documents": [{}]}, trust_env=False)
    assert (response.status_code, response.json()["detail"]) == (422, "documents.0.text: Field required")


def test_a_service_that_is_down_or_is_another_is_named(services):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = Factwalk(**services | {"extractor": f"http://127.0.0.1:{deaf.getsockname()[1]}"})
        for call in (down.check, lambda: down.extract("Åsa Berg lives in Malmö.")):
            with pytest.raises(UnavailableError, match="The extractor service cannot be reached"):
                call()
    with pytest.raises(UnavailableError, match="The parser service answered with status 404"):
        Factwalk(**services | {"parser": services["grounder"]}).extract("Hello.")
