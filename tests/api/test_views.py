import io

import networkx
import pandas
import pytest
from lxml import html

from factwalk.api import Factwalk, read, to_frame, to_graph

TEXT = "Inês Carvalho was born in Porto on 14 March 1961. She never worked for Siemens."


def test_a_frame_has_a_row_for_each_fact_and_none_for_what_is_denied(factwalk):
    result = factwalk.extract(TEXT, unasserted=True)
    frame = to_frame(result)
    assert list(frame["id"]) == [fact.id for fact in result.relations]
    row = frame.set_index("relation").loc["dbo:birthDate"]
    assert (row["subject"], row["value"], TEXT[row["start"] : row["end"]]) == (
        "Inês Carvalho",
        "1961-03-14",
        row.evidence,
    )
    assert list(to_frame([]).dtypes.index) == list(frame.columns)


def test_a_failure_is_not_dropped_in_silence(factwalk):
    with pytest.warns(UserWarning, match="document 2: text"):
        assert len(to_frame(factwalk.stream([TEXT, {}])))


def test_a_graph_of_the_store_has_one_node_for_an_entity_of_two_documents(stages, tmp_path):
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        results = list(factwalk.stream([TEXT, "Inês Carvalho married Tomas Lindqvist in 1989."]))
        graphs = to_graph(results), to_graph(factwalk.relations())
    assert [[name for _, name in graph.nodes("name")].count("Inês Carvalho") for graph in graphs] == [2, 1]
    networkx.write_graphml(graphs[1], saved := io.BytesIO())
    assert b"dbo:birthPlace" in saved.getvalue()


def test_a_frame_is_read_by_its_rows():
    columns = {"ID": [1, None], "Text": ["One.", None], "date": pandas.to_datetime(["2024-03-07", None]), "n": [1, 2]}
    first, second = read(pandas.DataFrame(columns))
    assert (first.id, first.text, str(first.date), first.metadata) == ("1", "One.", "2024-03-07", {"n": 1})
    assert (second.text, second.date) == ("", None)


def test_an_open_file_is_one_file_and_not_its_lines():
    assert [document.text for document in read(io.BytesIO(b"One.\nTwo."))] == ["One.\nTwo."]
    assert '"rb"' in next(read(io.StringIO("One."))).error.detail


def test_a_result_draws_itself_and_its_text_stays_text(factwalk):
    result = factwalk.extract({"id": "<script>a</script>", "text": TEXT})
    result.relations[0].subject.name = result.relations[0].relation = "<img src=x>"
    result.relations[0].evidence[0].text = "<img src=x> " * 9
    page = html.fromstring(result._repr_html_())
    assert not page.xpath("//script | //img")
    assert len(page.xpath("//tr")) == len(list(result.facts()))
    assert "Porto" in page.xpath("//svg/text/text()")
    assert "Inês Carvalho" in page.xpath("//td/span/text()")
