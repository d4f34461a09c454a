import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ingest.reading import cause_of, read

ROWS = [["a", "2024-03-07", 'Zoë said "yes", twice;\nthen left.', "Wire"], ["b", "", "Plain.", ""]]
HEADER = ["id", "date", "text", "source"]


def table(rows, separator=",", ending="\n"):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator=ending).writerows(rows)
    return written.getvalue()


CLEAN = table([HEADER, *ROWS])
FORMS = {
    "semicolons": table([HEADER, *ROWS], ";").encode(),
    "tabs": table([HEADER, *ROWS], "\t").encode(),
    "Excel's Unicode text": table([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "title": ("Text,,,\nExported on 8 March; final\n\n" + CLEAN).encode(),
    "separator line": ("sep=;\n" + table([HEADER, *ROWS], ";")).encode(),
    "empty rows": table([HEADER, [], ROWS[0], ["", "", "", ""], [" "], ROWS[1], []]).encode(),
    "header's case": table([[" ID", "Date ", "TEXT", "source"], *ROWS]).encode(),
    "other names": table([["Doc ID", "Published", "Body", "source"], *ROWS]).encode(),
    "header again": table([HEADER, ROWS[0], HEADER, ROWS[1]]).encode(),
    "other order": table([row[::-1] for row in (HEADER, *ROWS)]).encode(),
    "trailing separator": table([HEADER, *([*row, ""] for row in ROWS)]).encode(),
}


def test_a_row_is_a_document_and_other_columns_are_its_metadata():
    first, second = read(CLEAN.encode())
    assert [first.id, str(first.date), first.text, first.metadata] == [*ROWS[0][:3], {"source": "Wire"}]
    assert (second.id, second.date, second.metadata) == ("b", None, {})


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_documents(form):
    assert read(FORMS[form], "text/csv") == read(CLEAN.encode())


@given(st.lists(st.text('ab ,;\t|"\n', min_size=1).filter(lambda s: s.strip() == s)), st.sampled_from(",;\t|"))
def test_any_cell_comes_back_whole(texts, separator):
    rows = [["id", "text"], *enumerate(texts)]
    assert [document.text for document in read(table(rows, separator).encode(), "text/csv")] == texts


def test_where_nothing_is_quoted_quotes_and_commas_are_text():
    texts = ['"We won," said Ann.', '"So it began.', "Bo, too."]
    assert [document.text for document in read("\n".join(["Text", *texts]).encode(), "text/csv")] == texts
    rows = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [document.text for document in read(rows.encode())] == texts


def test_a_long_cell_is_read():
    assert len(read(table([["id", "text"], [1, "word " * 50_000]]).encode())[0].text) == 250_000


def test_a_faulty_row_is_named_and_the_rest_is_read():
    rows = b'id,date,text\n1,,Ann, a poet\n2,07/03/2024,B.\n3,,C\0\n4,,"D" said\n5,,Fine.\n6,,"Cut\noff'
    *faulty, fine, cut = read(rows)
    causes = ["line 2: the row has 4 cells", "line 3: date", "line 4: it holds NUL", "line 5: a double quote"]
    assert [cause in item.error.detail for cause, item in zip(causes, faulty, strict=True)] == [True] * 4
    assert fine.text == "Fine."
    assert "lines 7 to 8" in cut.error.detail


def test_a_text_column_is_never_guessed():
    assert "none of the columns 'id', 'notes'" in cause_of(read(b"id,notes\n1,Hello there.\n", "text/csv"))
    assert "several of the columns 'body', 'content'" in cause_of(read(b"body,content\nA.,B.\n", "text/csv"))
    assert read(b"body,content\nA.,B.\n", "text/csv", text_column="Content")[0].text == "B."


@pytest.mark.parametrize(("telling", "day"), [("22/04/2024", "2024-03-07"), ("4/22/2024 9:30", "2024-07-03")])
def test_a_later_row_shows_the_order_of_day_and_month(telling, day):
    rows = read(f"date,text\n07/03/2024,A.\n,B.\n{telling},C.\n07/03/2024,D.\n".encode())
    assert [str(row.date) for row in rows] == [day, "None", "2024-04-22", day]


def test_a_file_with_both_orders_settles_nothing():
    *_, last = read(b"date,text\n22/04/2024,A.\n04/22/2024,B.\n07/03/2024,C.\n")
    assert "could be more than one day" in last.error.detail
