import datetime
import json

import pytest

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.ingest import document_of


@pytest.mark.parametrize(
    "spelling",
    ["2024-03-07", "2024-03-07T23:30:00-05:00", "2024/3/7", "7 March 2024", "Thu, Mar 7, 2024", "20240307", 20240307],
)
def test_a_date_may_be_spelled_in_any_plain_way(spelling):
    assert document_of({"text": "", "date": spelling}, "here").date == datetime.date(2024, 3, 7)


@pytest.mark.parametrize("spelling", ["07/03/2024", "March 2024", "2024", "7 March", "soon", 0, 1e99, True, [1]])
def test_a_date_is_never_guessed(spelling):
    assert "Write it as YYYY-MM-DD" in document_of({"text": "", "date": spelling}, "here").error.detail


def test_a_row_from_a_table_is_read_as_meant():
    row = {"ID": 0, "Text": "Hello.", "Date": "", "metadata": None}
    assert document_of(row, "here") == Document(id="0", text="Hello.")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([], "not a JSON object"),
        ({"text": None}, "text:"),
        ({"text": "a", "Text": "b"}, "same name"),
        ({"text": "a \ud83d"}, "surrogate"),
        ({"text": "a", "metadata": {"key": "\ud83d"}}, "surrogate"),
        ({"text": "a", "\ud83d": 1}, "here: "),
        ({"text": "a", "metadata": {"key": json.loads("[" * 101 + "]" * 101)}}, "nested over 100"),
        ({"text": "Ann", "mentions": [{"start": 0, "end": 4}]}, "mentions.0 covers no words"),
        ({"text": "Ann", "mentions": [{"start": 2, "end": 1}]}, "mentions.0 covers no words"),
        ({"text": "Ann", "mentions": [{"start": 0, "end": 3, "type": "CAT"}]}, "mentions.0.type"),
        ({"text": "Ann", "layout": {"markup": [{"start": 0, "end": 10**12}]}}, "within the text"),
        ({"text": "Ann", "layout": {"pages": [2, 1]}}, "in order"),
        ({"text": "a", "id": "x\0"}, "id:"),
        ({"text": "a", "id": "x" * (limits.ID_CHARACTERS + 1)}, "id:"),
        ({"text": "a" * (limits.DOCUMENT_CHARACTERS + 1)}, "10,000,000 characters"),
        ({"text": "a", "metadata": {"key": "x" * limits.METADATA_BYTES}}, "64 KiB"),
    ],
)
def test_a_bad_record_says_what_is_wrong(record, cause):
    assert cause in document_of(record, "here").model_dump_json()
