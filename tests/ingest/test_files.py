import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.problem import Failure
from factwalk.ingest import Origin, expected_documents, read_path, read_stream

TEXT = "Zoë Müller’s café opened in São Paulo.\r\nIt cost £5."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


def read(data, media_type=None):
    return list(read_stream(io.BufferedReader(io.BytesIO(data)), media_type, Origin("input")))


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in records)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_is_the_same_in_every_encoding(encoding):
    assert [document.text for document in read(TEXT.encode(encoding))] == [TEXT]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_json_lines_are_recognised_and_the_same_in_every_encoding(encoding):
    data = (lines({"id": "a", "text": TEXT}) + "\r\n" + lines({"id": "b", "text": "Plain."})).encode(encoding)
    assert [(document.id, document.text) for document in read(data)] == [("a", TEXT), ("b", "Plain.")]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert read(text.encode(), "text/plain")[0].text == text
    assert read(lines({"text": text}).encode())[0].text == text


@given(st.binary(), st.sampled_from([None, "text/plain", "application/json", "application/jsonl"]))
def test_any_bytes_give_documents_or_failures(data, media_type):
    for item in read(data, media_type):
        assert isinstance(item, Document | Failure)
        item.model_dump_json()


def test_a_json_list_is_recognised_and_prose_in_brackets_is_not():
    assert [document.text for document in read(b'[\n  {"text": "One."},\n  {"text": "Two."}\n]')] == ["One.", "Two."]
    assert [document.text for document in read(b"[1] A note.")] == ["[1] A note."]


def test_a_bad_line_is_named_and_the_rest_is_read(tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_text('{"text": "One."}\n\n{"text": \n{"id": "x", "body": "Three."}\n{"text": "Four."}')
    one, broken, misnamed, four = read_path(path)
    assert (one.text, four.text) == ("One.", "Four.")
    assert broken.error.detail.startswith(f"{path}, line 3: not valid JSON")
    assert misnamed.id == "x"
    assert misnamed.error.detail.startswith(f"{path}, line 4: text: Field required; body: Extra")
    assert expected_documents(path) == 4


def test_a_line_cut_inside_a_character_spoils_no_other():
    whole, cut = read(lines({"text": TEXT}).encode() + '{"text": "é'.encode()[:-1])
    assert whole.text == TEXT
    assert "line 2" in cut.error.detail


def test_an_overlong_line_fails_alone(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 50)
    long, short = read(lines({"text": "x" * 20_000}, {"text": "Short."}).encode())
    assert (long.error.code, short.text) == ("too_large", "Short.")


def test_namesakes_in_two_folders_stay_two_documents(tmp_path, monkeypatch):
    ids = []
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "notes.txt").write_text("Same.")
        monkeypatch.chdir(tmp_path / name)
        ids += [document.id for document in read_path(tmp_path.relative_to(tmp_path) / "notes.txt")]
    (tmp_path / ".hidden").write_text("Not read.")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(set(ids)) == 2
    assert [document.id for document in read_path(tmp_path)] == ids


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"), ("page.HTML", b"<p>Hi</p>", "text/html is not read")],
)
def test_other_formats_are_refused_by_name(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    (failure,) = read_path(tmp_path)
    assert name in failure.error.detail
    assert cause in failure.error.detail


def test_a_missing_file_is_a_failure(tmp_path):
    (failure,) = read_path(tmp_path / "gone.txt")
    assert failure.error.detail.endswith("gone.txt: No such file or directory.")
