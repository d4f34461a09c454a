"""HTML, DOCX and PDF. `python -m lab.formats.samples` makes the samples from the model-written articles."""

import io
import re
import zipfile

import pypdfium2
import pytest

from factwalk.api import inputs
from factwalk.core import limits
from factwalk.ingest import read_path
from factwalk.ingest.running_heads import without_running_heads
from factwalk.ingest.typeset import Line, flowed
from lab.formats.agreement import SUFFIXES, agreement, facts_in
from tests.ingest.reading import SAMPLES, cause_of, read

PDF, DOCX, HTML = ((SAMPLES / f"01.{suffix}").read_bytes() for suffix in ("pdf", "docx", "html"))


def test_the_ten_articles_give_the_same_facts_in_four_formats(factwalk):
    facts = [facts_in(factwalk, suffix) for suffix in SUFFIXES]
    assert len(facts[0]) > 100
    assert agreement(facts) >= 0.95


@pytest.mark.parametrize("suffix", ["html", "docx", "pdf"])
def test_an_article_comes_out_whole_and_alone(suffix):
    for path in SAMPLES.glob("[0-9]*.txt"):
        source, (document,) = path.read_text("utf-8"), read_path(path.with_suffix(f".{suffix}"))
        assert document.text.split() == source.split()
        assert set(re.findall(r"\S+(?=\n\n)", document.text)) <= set(re.findall(r"\S+(?=\n)", source))
        assert document.metadata == {"title": source.partition("\n")[0]}
        assert str(document.date) == "2024-03-07" or (suffix == "pdf" and document.date)


def test_evidence_has_its_page_and_counts_in_the_text_that_the_result_carries(factwalk):
    result = factwalk.extract(SAMPLES / "01.pdf")
    evidence = [each for fact in result.relations for each in fact.evidence]
    assert all(result.text[each.start : each.end] == each.text for each in evidence)
    assert all(each.page == 1 for each in evidence if "Porto" in each.text)
    assert all(each.page == 3 for each in evidence if "Bath" in each.text)
    assert {each.page for each in evidence} == {1, 2, 3}
    assert factwalk.extract(SAMPLES / "01.txt").text is None


@pytest.mark.parametrize("suffix", ["pdf", "docx"])
def test_a_footnote_is_read_and_its_number_spoils_no_year(suffix):
    (document,) = read_path(SAMPLES / f"footnote.{suffix}")
    assert re.search(r"1961\.(\[1\])? Her father", document.text)
    assert re.search(r"\n(\[1\] )?Renée Dufresne was born in Quebec\.(\n|$)", document.text)


def page_of(number, *rows):
    """Each row is a text, its baseline and its size, in a column 40 characters wide."""
    return [Line(text, number, 0, len(text) * size / 2, baseline, size) for text, baseline, size in rows]


def test_a_sentence_goes_on_past_a_footnote_and_a_head():
    first = [
        ("It was a long winter, and at its end the", 100, 10),
        ("mill was bought by the firm of Tidewater", 88, 10),
    ]
    second = [("A head of this page alone", 130, 10), ("Mills, which still owns it and runs it as", 100, 10)]
    pages = [page_of(1, *first, ("A note.", 60, 8), ("- 1 -", 20, 10)), page_of(2, *second, ("before.", 88, 10))]
    text, starts = flowed(without_running_heads(pages))
    assert text.split("\n\n") == [
        "A note.",
        "It was a long winter, and at its end the mill was bought by the firm of Tidewater Mills, which still owns it "
        "and runs it as before.",
        "A head of this page alone",
    ]
    assert starts == [0, text.index("Mills")]


def test_a_head_goes_even_with_no_gap_below_it():
    bodies = [["The long and narrow valley has a mill.", "It was sold to"], ["Tidewater Mills in 1990."]]
    pages = [
        page_of(
            number, *((text, 100 - 12 * row, 10) for row, text in enumerate(["Mill News", *body, f"Page {number}"]))
        )
        for number, body in enumerate(bodies, 1)
    ]
    text, _ = flowed(without_running_heads(pages))
    assert text == "The long and narrow valley has a mill. It was sold to Tidewater Mills in 1990."


def test_like_lines_at_the_top_of_each_page_are_no_head():
    rows = [[(f"Ann was born in {year}.", 100, 10), ("She is a poet.", 60, 10)] for year in (1950, 1984)]
    text, _ = flowed(without_running_heads([page_of(number, *each) for number, each in enumerate(rows, 1)]))
    assert "1950" in text
    assert "1984" in text


def with_scan(keep_text):
    file, saved = pypdfium2.PdfDocument(PDF), io.BytesIO()
    picture, page = pypdfium2.PdfImage.new(file), file.new_page(200, 200)
    picture.set_bitmap(file[0].render(scale=0.2))
    picture.set_matrix(pypdfium2.PdfMatrix().scale(200, 200))
    page.insert_obj(picture)
    page.gen_content()
    for _ in range(0 if keep_text else 3):
        file.del_page(0)
    file.save(saved)
    file.close()
    return saved.getvalue()


def test_a_scanned_page_is_named(factwalk):
    assert "no text layer" in cause_of(read(with_scan(keep_text=False)))
    (notice,) = factwalk.extract(with_scan(keep_text=True)).notices
    assert notice.endswith("were not read: 4.")


def archive(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return saved.getvalue()


def word_file(old, new):
    with zipfile.ZipFile(io.BytesIO(DOCX)) as file:
        members = {name: file.read(name) for name in file.namelist()}
    return archive(members | {"word/document.xml": members["word/document.xml"].replace(old, new, 1)})


def test_word_is_read_as_it_shows_with_its_changes_accepted():
    added = b"""<w:body><w:p><w:r><w:t>Ann </w:t></w:r><w:del><w:r><w:delText>left </w:delText></w:r></w:del>
    <w:ins><w:r><w:t>co</w:t><w:noBreakHyphen/><w:t>founded </w:t></w:r></w:ins>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>secretly </w:t></w:r>
    <w:sdt><w:sdtContent><w:r><w:t>Brisa.</w:t></w:r></w:sdtContent></w:sdt>
    <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>A cell.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    assert read(word_file(b"<w:body>", added))[0].text.startswith("Ann co-founded Brisa.[2]\n\nA cell.\n\nThe")


ENTITY = b'<!DOCTYPE d [<!ENTITY note SYSTEM "note.txt">]><w:document'
FAULTY = {
    "the PDF is encrypted": lambda: (SAMPLES / "locked.pdf").read_bytes(),
    "the PDF is truncated": lambda: PDF[:-400],
    "the PDF is truncated or damaged": lambda: b"%PDF-1.4\nnothing\n%%EOF",
    "the Word file is truncated": lambda: DOCX[:-400],
    "encrypted Office file": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "zip archive and no Word file": lambda: archive({"notes.txt": "Hi."}),
    "unpacks to over": lambda: archive({"word/document.xml": bytes(limits.PIECE_BYTES + 2**20)}),
    "declares entities": lambda: word_file(b"<w:document", ENTITY),
    "no article text": lambda: b"<html><body><div id='app'></div><script>draw()</script></body></html>",
    "nested too deeply": lambda: b"<html><p>One.</p>" + b"<div>" * 5000 + b"Two.",
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_faulty_file_is_named_with_its_cause(cause):
    assert re.match(f"input: .*{cause}", cause_of(read(FAULTY[cause]())))


def test_a_file_that_takes_too_long_fails_alone(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(limits, "READING_SECONDS", 0)
        assert "its reader failed" in cause_of(list(inputs.read(b"<html>" + b"<p>Some words.</p>" * 200_000)))
    assert next(inputs.read(PDF)).text.startswith("The instrument maker")


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-16"), ("utf-8", "cp1252"), ("iso-8859-1", "utf-8"), ("macintosh", "mac-roman")],
)
def test_a_page_is_the_same_in_any_encoding(declared, encoding):
    assert read(HTML.decode().replace("utf-8", declared).encode(encoding)) == read(HTML)


def test_a_short_page_loses_its_menu_and_no_date_is_guessed():
    page = b"<html><nav><a>Home</a></nav><h1>Ann</h1><p>Ann <b>Lee</b>\nwas born.</p><footer>(c) 2019-01-05</footer>"
    (document,) = read(page)
    assert (document.text, document.date) == ("Ann\n\nAnn Lee was born.", None)
    (dated,) = read(page.replace(b"<nav>", b'<meta name="date" content="07/03/2024"><nav>'))
    assert dated.date is None
    assert "07/03/2024" in dated.layout.notices[0]


@pytest.mark.parametrize("wrap", ["<p>{}</p>", "<div>{}</div>", "<li>{}</li>", "<pre>{}</pre>", "{}<br><br>"])
def test_a_page_keeps_every_word_of_its_prose_whatever_holds_it(wrap):
    text = (SAMPLES / "01.txt").read_text("utf-8").strip().replace("1983.", "1983.[2]")
    body = "".join(map(wrap.format, text.split("\n\n"))).replace("[2]", "<sup>2</sup>")
    body = body.replace("14 March 1961", '<time datetime="1961-03-14">14 March 1961</time>')
    (document,) = read(f'<html><div id="topnav"><a>Home</a> | <a>About us</a></div>{body}'.encode())
    assert (document.text, document.date) == (text, None)
