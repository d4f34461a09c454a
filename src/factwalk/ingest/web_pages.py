"""HTML: the article, without the menus, comments and footers around it."""

import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any

from lxml import etree, html
from lxml.html import builder

from factwalk.core.errors import BadInputError
from factwalk.core.layout import Layout
from factwalk.ingest.conversion import Fields
from factwalk.ingest.decoding import decode
from factwalk.ingest.describing import described, joined

with warnings.catch_warnings(action="ignore"):  # Its downloader, which is never used, asks for a SOCKS library.
    from trafilatura import bare_extraction

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)

_DATE_NAMES = (
    "article:published_time", "datepublished", "dc.date.issued", "dcterms.issued", "citation_publication_date",
    "pubdate", "publishdate", "publish-date", "dc.date", "date", "dcterms.created", "created",
)  # fmt: skip
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{1,100})"')
# On a short page the library falls back on all of the text, so what is plainly no article goes first.
_FURNITURE = (
    "//nav | //aside | //footer | //template | //*[@hidden] | //*[@role='navigation' or @role='contentinfo']"
    " | //header[not(ancestor::article or ancestor::main or .//h1)]"
)
_MENU = re.compile(r"nav|menu|breadcrumb|sidebar|footer", re.IGNORECASE)
_BLOCKS = frozenset({
    "p", "head", "item", "cell", "row", "list", "table", "quote", "div",
    "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "blockquote", "section", "script", "style",
})  # fmt: skip
"""The library's names, and HTML's."""


def fields_of(data: bytes) -> Fields:
    """Nothing that the page names is fetched, and no script is run."""
    page = _parsed(decode(data, declared=True))
    metadata = _metadata(page)
    title, date = metadata.get("og:title") or page.findtext(".//title"), next(_dates(page, metadata), None)
    _prepare(page)
    text = joined(_article(page))
    if not text:
        raise BadInputError(
            "the page has no article text. If scripts draw it, save it from a browser once it is shown."
        )
    return described(text, Layout(extracted=True), title, date)


def _parsed(source: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = html.document_fromstring(source.encode(), parser)
    except etree.LxmlError:
        raise BadInputError("the page is empty.") from None
    if any(error.level_name == "FATAL" for error in parser.error_log):  # The rest of it has been dropped.
        raise BadInputError("the page is nested too deeply to be read whole. Save it as text.")
    return page


def _metadata(page: Any) -> dict[str, str]:
    """The first value of each name."""
    tags = reversed(page.xpath("//meta[@content] | //time[@itemprop][@datetime]"))
    return {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): value
        for tag in tags
        if (value := tag.get("content") or tag.get("datetime"))
    }


def _dates(page: Any, metadata: dict[str, str]) -> Iterator[str]:
    """Only what the page states as its own date. The library would also guess one from a copyright line."""
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        yield from _PUBLISHED.findall(script)
    yield from (metadata[name] for name in _DATE_NAMES if name in metadata)
    yield from page.xpath(
        "//time[@pubdate or contains(@class, 'published')]/@datetime | //article/header//time/@datetime"
    )


def _prepare(page: Any) -> None:
    """Keeps from the library what it would wrongly keep, drop or run together."""
    menus = [element for element in page.xpath("//*[@class or @id][a or li/a]") if _is_menu(element)]
    for element in [*page.xpath(_FURNITURE), *menus]:
        if element.getparent() is not None:
            element.drop_tree()
    for raised in page.iter("sup"):  # Or "in 1983.2" would be no year.
        if raised.text and raised.text.isdigit():
            raised.text = f"[{raised.text}]"
    for block in page.xpath("//pre[not(*)]"):
        block.extend(builder.P(paragraph) for paragraph in re.split(r"\n\s*\n", _printable(block.text)))
        block.tag, block.text = "div", None
    etree.strip_tags(page, "time")


def _printable(text: str | None) -> str:
    return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text or "")


def _is_menu(element: Any) -> bool:
    """It is named as one, and is mostly links. A story's wrapper may be named "with-nav" too."""
    if not _MENU.search(f"{element.get('id')} {element.get('class')}"):
        return False
    return 2 * sum(len(link.text_content()) for link in element.iter("a")) > len(
        "".join(element.text_content().split())
    )


def _article(page: Any) -> list[str]:
    """Where the library finds no structure it runs all text together, so the page's own paragraphs are taken."""
    found: Any = bare_extraction(page, include_comments=False)
    paragraphs = _paragraphs(found.body) if found else []
    if len(paragraphs) == 1:
        kept, body = "".join(paragraphs[0].split()), next(page.iter("body"), page)
        own = [each for each in _paragraphs(body) if "".join(each.split()) in kept]
        return own if "".join("".join(own).split()) == kept else paragraphs
    return paragraphs


def _paragraphs(body: Any) -> list[str]:
    """The library's own text has one line end for a paragraph, which the parser could take for a wrapped line."""
    pieces = []
    for event, element in etree.iterwalk(body, events=("start", "end")):
        is_break = element.tag in ("lb", "br") and event == "start"
        pieces.append("\f" if element.tag in _BLOCKS else "\n" * is_break)
        pieces.append(re.sub(r"\s+", " ", (element.text if event == "start" else element.tail) or ""))
    return [paragraph for paragraph in "".join(pieces).split("\f") if paragraph.strip()]
