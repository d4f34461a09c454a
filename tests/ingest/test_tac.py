import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwalk.core import limits
from factwalk.ingest import read_lengths
from tests.ingest.reading import EXAMPLES, cause_of, read

THREAD = (EXAMPLES / "files" / "thread.xml").read_text("utf-8")
NEWS = """<DOC id="AFP_ENG_20080610.0052" type="story" >
<DATE_TIME>2008-06-11T08:00:00</DATE_TIME>
<HEADLINE>
Mill sold
</HEADLINE>
<TEXT>
<P>
&quot;It is done,&quot; said Ren&#233;e of AT&T.
</P>
</TEXT>
</DOC>"""
WEB = """<DOC><DOCID> eng-NG-31 </DOCID><DOCTYPE SOURCE="usenet"> USENET TEXT </DOCTYPE><BODY><TEXT>
<POST><POSTER> Al Roy &lt;al@example.org&gt; </POSTER><POSTDATE> 2007-05-01T10:00:00 </POSTDATE>
<QUOTE PREVIOUSPOST="
> Old words.
">
New words.</POST></TEXT></BODY></DOC>"""


def words(document):
    return " ".join(document.prose.replace("\u200b", "").split())


def test_newswire_keeps_its_source_and_gives_its_id_date_and_title():
    (news,) = read(NEWS.encode())
    assert (news.text, news.id, news.metadata) == (NEWS, "AFP_ENG_20080610.0052", {"title": "Mill sold"})
    assert (news.date, words(news)) == (datetime.date(2008, 6, 11), 'Mill sold "It is done," said Renée of AT&T.')
    assert read(NEWS.replace("2008-06-11T08:00:00", "").encode())[0].date == datetime.date(2008, 6, 10)


def test_a_thread_has_its_posts_without_their_quotes():
    (thread,) = read(THREAD.encode())
    posts = [(THREAD[post.author.start : post.author.end], post.date.month) for post in thread.layout.posts]
    assert posts == [("Zoë Marsh", 6), ("tidal_bob", 8), ("Zoë Marsh", 9)]
    assert "Pratt & Whitney. tidal_bob I live in Toronto." in words(thread)
    assert thread.prose.index("Toronto") == THREAD.index("Toronto")


def test_quotes_nest():
    nested = THREAD.replace("Ann Quill lives", '<quote><post author="X">One.</post></quote> Ann Quill lives')
    assert words(read(nested.encode())[0]) == words(read(THREAD.encode())[0])


def test_an_older_web_document_has_its_poster():
    (web,) = read(WEB.encode())
    (post,) = web.layout.posts
    assert (web.id, WEB[post.author.start : post.author.end], post.date.year) == ("eng-NG-31", "Al Roy", 2007)
    assert words(web) == "Al Roy <al@example.org> New words."


def test_a_file_of_several_documents_loses_only_the_truncated_one():
    news, web, cut = read(f"{NEWS}\n{WEB}\n{NEWS[:-20]}".encode())
    assert (news.text, web.text) == (NEWS, WEB)
    assert "document 3: it has no </DOC>" in cut.error.detail


def test_a_declared_code_page_is_used():
    source = THREAD.replace("UTF-8", "ISO-8859-2").replace("Zoë", "Łucja")
    assert read(source.encode("iso8859-2"))[0].text == source


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('<!DOCTYPE doc [<!ENTITY note SYSTEM "note.txt">]><doc>&note;</doc>', "declares entities"),
        ("<?xml version='1.0'?><rss><item>News.</item></rss>", "only TAC's XML"),
        (THREAD.replace("</quote>", ""), "never closed"),
    ],
)
def test_other_xml_is_refused(source, cause):
    assert cause in cause_of(read(source.encode()))


def test_lengths_are_checked():
    lengths = read_lengths(f"doc_id\tlength\r\nAFP_ENG_20080610.0052\t{len(NEWS)}\r\n".encode("utf-16"))
    assert read(NEWS.encode(), lengths=lengths)[0].text == NEWS
    assert "line ends" in cause_of(read(NEWS.replace("\n", "\r\n").encode(), lengths=lengths))
    assert "does not list eng-NG-31" in cause_of(read(WEB.encode(), lengths=lengths))


PIECES = [
    "<post author='a&amp;b'>",
    "</post>",
    "<quote>",
    "</quote>",
    "<poster>",
    "</poster>",
    "&lt;",
    "<",
    " x",
    "<a>",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_tags_keep_the_offsets(body):
    (item,) = read(source := f"<doc>{body}</doc>".encode())
    assert "never closed" in item.error.detail if hasattr(item, "error") else len(item.prose) == len(source)


@pytest.mark.parametrize("media_type", ["application/xml", "text/markdown"])
def test_endless_markup_is_refused(monkeypatch, media_type):
    monkeypatch.setattr(limits, "MARKS", 50)
    assert "pieces of markup" in cause_of(read(b"<doc>" + b"&lt;" * 50 + b"</doc>", media_type))
