"""TAC KBP's newswire and forum XML (OpenKN 3.1 and 3.2.1).

The text is the source itself, with its markup marked, since TAC's offsets count every character. Tags are found by a
pattern: many of the files are not well-formed, and an XML parser does not tell where an attribute's value lies.
"""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from factwalk.core.errors import BadInputError, UnsupportedFormatError
from factwalk.core.layout import Extent, Layout, Markup, Post
from factwalk.ingest.conversion import Fields
from factwalk.ingest.decoding import decode
from factwalk.ingest.describing import described, own_date
from factwalk.ingest.lengths import check_length
from factwalk.ingest.markup import character_reference, within_limit
from factwalk.ingest.origin import Origin, Records
from factwalk.ingest.streams import Stream, whole

_TOKEN = re.compile(
    r"""<(?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)(?:"[^"<]*"|'[^'<]*'|[^<>])*+>
    | <!\[CDATA\[ | \]\]> | <!--.*?(?:-->|\Z) | <[?!][^<>]*> | (?P<reference>&\#?\w{1,30};)""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_START, _END = re.compile(r"<doc[\s>]", re.IGNORECASE), re.compile(r"</doc\s*>", re.IGNORECASE)
_DAY_IN_ID = re.compile(r"_((?:19|20)\d\d[01]\d[0-3]\d)(?:[._]|$)")
_UNREAD = frozenset({"quote", "docid", "docno", "doctype", "date_time", "datetime", "postdate"})
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "img"})


def read_tac(stream: Stream, origin: Origin) -> Records:
    """A file's one document is the whole file. Of several, each runs from its `<DOC` to its `</DOC>`."""
    text = decode(whole(stream), declared=True)
    if "<!ENTITY" in text.upper():
        raise BadInputError("the XML declares entities, which could bring in other files. Write their text out.")
    starts = (found.start() for found in _START.finditer(text))
    if not (first := list(islice(starts, 2))):
        raise UnsupportedFormatError("it has no <DOC>, and only TAC's XML is read. Save its text as text or HTML.")
    for number, (start, stop) in enumerate(pairwise(chain(first, starts, [len(text)])), 1):
        try:
            if not (end := _END.search(text, start, stop)):
                raise BadInputError("it has no </DOC>, so it is truncated. Copy it again.")
            fields = _fields(text if len(first) == 1 else text[start : end.end()])
            fields["id"] = fields["id"] or (origin.fields.get("id") if len(first) == 1 else None)
            check_length(fields["id"], len(fields["text"]), origin.directions.lengths)
            yield fields, f"document {number}"
        except BadInputError as error:
            yield origin.failure(error, f"document {number}")


def _fields(text: str) -> Fields:
    """A thread is dated by its last post, as nothing in it is later."""
    source = _Source(text)
    about, layout = source.about, source.layout
    name = html.unescape(about.get("id") or about.get("docid") or about.get("docno") or "").strip()
    in_id = found[1] if (found := _DAY_IN_ID.search(name)) else None
    posted = max((post.date.isoformat() for post in layout.posts if post.date), default=None)
    date = posted or about.get("date_time") or about.get("datetime") or in_id
    return described(text, layout, html.unescape(about.get("headline", "")), date) | {"id": name}


class _Source:
    """Walks a document's tags once."""

    def __init__(self, text: str) -> None:
        self.layout = Layout()
        self.about: dict[str, str] = {}
        self._text = text
        self._opened: dict[str, int] = {}
        self._unread = 0
        self._post: Post | None = None
        for token in within_limit(_TOKEN.finditer(text)):
            self._take(token)
        if self._unread:
            raise BadInputError("a <quote> or a date's tag is never closed, so its text cannot be told. Close it.")

    def _take(self, token: re.Match[str]) -> None:
        name, was_unread = (token["name"] or "").lower(), self._unread
        # The web documents' <QUOTE PREVIOUSPOST="..."> holds its text in the attribute, and has no end tag.
        if name in _UNREAD and not token[0].endswith("/>") and "previouspost" not in token[0][:30].lower():
            self._unread = max(0, self._unread + (-1 if token["closing"] else 1))
        if was_unread:
            self.layout.markup[-1].end = token.end()
        elif token["reference"]:
            self.layout.markup += character_reference(token)
        else:
            reads_as = "\f" if name and name not in _INLINE else ""
            self.layout.markup.append(Markup(start=token.start(), end=token.end(), reads_as=reads_as))
        if name and token["closing"] and not self._unread:
            self._close(name, token)
        elif name and not token["closing"] and not was_unread:
            self._open(name, token)

    def _open(self, name: str, tag: re.Match[str]) -> None:
        self._opened[name] = tag.end()
        attributes = {each[1].lower(): each for each in _ATTRIBUTE.finditer(self._text, *tag.span())}
        if name == "doc" and "id" in attributes:
            self.about["id"] = attributes["id"][3]
        elif name == "post":
            self._end_post(tag.start())
            date = own_date(attributes["datetime"][3], self.layout) if "datetime" in attributes else None
            self._post = Post(start=tag.start(), end=tag.end(), date=date)
            if "author" in attributes and (author := self._words(*attributes["author"].span(3))):
                self._post.author = author
                self.layout.markup[-1:] = self._around(author, tag)

    def _close(self, name: str, tag: re.Match[str]) -> None:
        start = self._opened.pop(name, tag.start())
        if name in ("post", "doc"):
            self._end_post(tag.end())
        elif name == "poster" and self._post:
            self._post.author = self._words(start, tag.start())
        elif name == "postdate" and self._post:
            self._post.date = own_date(self._text[start : tag.start()], self.layout)
        elif name in _UNREAD or name == "headline":
            self.about.setdefault(name, self._text[start : tag.start()])

    def _end_post(self, end: int) -> None:
        if self._post:
            self.layout.posts.append(self._post.model_copy(update={"end": end}))
        self._post = None

    def _words(self, start: int, end: int) -> Extent | None:
        """A name without the space around it or the address after it."""
        written = self._text[start:end].partition("&lt;")[0]
        first = start + len(written) - len(written.lstrip())
        return Extent(start=first, end=first + len(written.strip())) if written.strip() else None

    def _around(self, author: Extent, tag: re.Match[str]) -> Iterator[Markup]:
        """A tag's markup, with the author's name left to be read as a paragraph of its own."""
        yield Markup(start=tag.start(), end=author.start)
        for token in islice(_TOKEN.finditer(self._text, author.start, author.end), 20):
            yield from character_reference(token)
        yield Markup(start=author.end, end=tag.end())
