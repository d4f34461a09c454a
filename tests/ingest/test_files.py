import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core import limits
from factwalk.core.document import Document
from factwalk.core.problem import Failure
from factwalk.ingest import FORMATS, expected_documents, read_path
from tests.ingest.reading import SAMPLES, cause_of, read

TEXT = "Zoë Müller’s café opened in São Paulo.\r\nIt cost £5."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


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


@given(st.binary(), st.sampled_from([None, *FORMATS.values()]))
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
    assert misnamed.error.detail.startswith(f"{path}, line 4: text: Field required")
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
    [("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"), ("note.RTF", b"{\\rtf1 Hi}", "RTF is not read")],
)
def test_other_formats_are_refused_by_name(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    (failure,) = read_path(tmp_path)
    assert name in failure.error.detail
    assert cause in failure.error.detail


def test_a_missing_file_is_a_failure(tmp_path):
    (failure,) = read_path(tmp_path / "gone.txt")
    assert failure.error.detail.endswith("gone.txt: No such file or directory.")


def test_an_address_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "fetches no address" in cause_of(list(read_path(type(tmp_path)("https://example.org/a.pdf"))))


def test_what_programs_leave_in_a_folder_is_passed_over(tmp_path):
    (tmp_path / "page_files").mkdir()
    (tmp_path / "old_files").mkdir()
    for name in ("page.html", "page_files/app.js", "old_files/a.txt", "~$draft.docx", "Thumbs.db"):
        (tmp_path / name).write_text("Some words.")
    assert [item.id for item in read_path(tmp_path)] == [str(tmp_path / n) for n in ("old_files/a.txt", "page.html")]


def test_other_fields_of_a_file_are_metadata_and_the_text_may_have_another_name():
    record = {"ID": 7, "Body": TEXT, "text": "A teaser.", "title": "Café", "metadata": {"desk": 2}}
    (document,) = read(json.dumps({"documents": [record]}, indent=1).encode(), text_column="body")
    assert (document.id, document.text) == ("7", TEXT)
    assert document.metadata == {"text": "A teaser.", "title": "Café", "desk": 2}


@pytest.mark.parametrize("name", ["01.txt", "01.html", "01.pdf", "01.docx"])
def test_a_file_is_the_same_packed_and_without_its_name(tmp_path, name):
    (plain,) = read_path(SAMPLES / name)
    (tmp_path / f"{name.upper()}.GZ").write_bytes(packed := gzip.compress((SAMPLES / name).read_bytes()))
    assert [item.text for item in (*read_path(tmp_path), *read(packed))] == [plain.text] * 2


def test_a_truncated_gzip_file_gives_what_it_has_and_then_says_so():
    *documents, failure = read(gzip.compress(lines(*({"text": f"Line {n}."} for n in range(900))).encode())[:-200])
    assert documents[0].text == "Line 0."
    assert "truncated" in cause_of([failure])


def test_a_gzip_file_that_swells_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 2**16)
    assert "100 times its size" in cause_of(read(gzip.compress((b" " * 999 + b"\n") * 9000), "application/jsonl"))
    assert "within a gzip" in cause_of(read(gzip.compress(gzip.compress(b"a"))))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_keeps_its_offsets_and_gives_its_front_matter(newline):
    source = (
        '---\nTitle: A life\ndate: 2024-03-07\n---\n[Ann Lee][1] met Jos&eacute; at [Yale](/y_(uni) "Y").\n'
        "<!-- Bo was born in Rome. -->\n```python\nbo = 'Rome'\n```\nThe end.\n\n[1]: https://example.org\n"
    ).replace("\n", newline)
    (document,) = read(source.encode(), "text/markdown")
    assert (document.text, document.metadata, str(document.date)) == (source, {"title": "A life"}, "2024-03-07")
    assert " ".join(document.prose.replace("\u200b", "").split()) == "Ann Lee met José at Yale. The end."
    assert (len(document.prose), document.prose.index("Yale")) == (len(source), source.index("Yale"))


@pytest.mark.parametrize("media_type", [None, "application/json", "application/jsonl"])
def test_json_and_json_lines_may_have_each_others_name(media_type):
    records = [{"text": "One."}, {"text": "Two."}]
    for source in (lines(*records), json.dumps(records), json.dumps(records, indent=2)):
        assert [document.text for document in read(source.encode(), media_type)] == ["One.", "Two."]
