"""What a file says of itself, as a document's fields."""

import datetime
from collections.abc import Iterable

from factwalk.core.errors import BadInputError
from factwalk.core.layout import Layout
from factwalk.ingest.conversion import Fields
from factwalk.ingest.dates import date_of

LONGEST_TITLE = 1_000


def described(text: str, layout: Layout, title: str | None, date: str | None) -> Fields:
    """A text with its layout, title and date."""
    title = " ".join((title or "").split())[:LONGEST_TITLE]
    day = own_date(date, layout)
    metadata = {"title": title} if title else {}
    return {"text": text, "date": day, "metadata": metadata, "layout": None if layout == Layout() else layout}


def own_date(spelling: str | None, layout: Layout) -> datetime.date | None:
    """A date in a file's metadata is seldom the user's to mend, so a faulty one costs only a notice."""
    if not spelling or not spelling.strip():
        return None
    try:
        return date_of(spelling.strip()[:100])
    except BadInputError:
        if not layout.notices:
            layout.notices.append(f"Its date {spelling.strip()[:40]!r} names no one day, so it was not used.")
        return None


def joined(paragraphs: Iterable[str]) -> str:
    """Paragraphs as one text, with a blank line between them and single spaces within."""
    lines = ("\n".join(" ".join(line.split()) for line in each.strip().splitlines()) for each in paragraphs)
    return "\n\n".join(filter(None, lines))
