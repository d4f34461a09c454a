"""Markdown stays as it is, so offsets count in the file. The parser reads past emphasis, links and list marks."""

import re
from collections.abc import Iterator

from factwalk.core.layout import Layout, Markup
from factwalk.core.outline import LineError, Outline
from factwalk.ingest.decoding import decode
from factwalk.ingest.describing import described
from factwalk.ingest.markup import character_reference, within_limit
from factwalk.ingest.origin import Items, Origin
from factwalk.ingest.streams import Stream, whole

_FRONT_MATTER = re.compile(r"---[ \t]*[\r\n]+(.{0,20000}?[\r\n])(?:---|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.DOTALL)
_NOT_PROSE = re.compile(
    r"""(?P<block>
        ^[ ]{0,3}(?P<fence>`{3,9}|~{3,9})[ ]*(?!te?xt\b|markdown\b|md\b)\w[^`\n]*\n.*?(?:^[ ]{0,3}(?P=fence)|\Z)
      | ^[ ]{0,3}(?:`{3,9}|~{3,9})[\w ]*$
      | ^[ ]{0,3}\[[^\]\n^]{1,200}\]:[ ]+\S+(?:[ ]+"[^"\n]*")?[ ]*$
    )
    | (?P<inline><!--.*?(?:-->|\Z) | \\(?=[!-/:-@\[-`{-~]))
    | (?P<reference>&\#?\w{1,30};)
    | \[(?P<label>[^\[\]\n]{1,200})\](?:\[[^\[\]\n]{0,100}\] | \((?:[^()\n]|\([^()\n]{0,100}\)){1,500}\))""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def read_markdown(stream: Stream, origin: Origin) -> Items:
    """One document, with the title and date of its front matter. Code and comments are not read."""
    text = decode(whole(stream))
    start, about = _front_matter(text)
    markup = [Markup(start=0, end=start)] * bool(start) + list(_markup(text, start))
    yield origin.whole(described(text, Layout(markup=markup), about.get("title"), about.get("date")))


def _front_matter(text: str) -> tuple[int, dict[str, str]]:
    """Where it ends, and its plain fields. Prose between two rules is no front matter."""
    if found := _FRONT_MATTER.match(text):
        try:
            fields = Outline(found[1].encode(), is_json=False).content
        except LineError:
            return 0, {}
        if isinstance(fields, dict):
            return found.end(), {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    return 0, {}


def _markup(text: str, start: int) -> Iterator[Markup]:
    for found in within_limit(_NOT_PROSE.finditer(text.replace("\r", "\n"), start)):
        if found["block"] or found["inline"]:
            yield Markup(start=found.start(), end=found.end(), reads_as="\f" if found["block"] else "")
        elif found["reference"]:
            yield from character_reference(found)
        elif not found["label"].isdigit():
            yield Markup(start=found.start(), end=found.start("label"), reads_as="")
            yield Markup(start=found.end("label"), end=found.end(), reads_as="")
