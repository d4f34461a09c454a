"""Writes each of the tests' model-written articles as HTML and, with LibreOffice, as PDF and DOCX.

    python -m lab.formats.samples

It needs Debian's libreoffice-writer, hyphen-en-us and fonts-liberation. Pages are small, so that sentences cross them.
"""

import json
import shutil
import subprocess
import tempfile
from html import escape
from itertools import cycle
from pathlib import Path
from string import Template

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "tests" / "ingest" / "samples"
EXAMPLES = {"01.pdf": "profile.pdf", "02.docx": "sale.docx", "04.html": "appointment.html"}
_PLAIN = {
    "width": "12cm", "height": "11cm", "columns": 1, "align": "start", "indent": "0cm", "spacing": "0.3cm",
    "leading": "100%", "hyphenate": "false", "heading": "15pt", "margin": "9pt",
}  # fmt: skip
DESIGNS = [
    _PLAIN | {"align": "justify", "hyphenate": "true", "width": "9cm"},
    _PLAIN,
    _PLAIN | {"align": "justify", "hyphenate": "true", "columns": 2, "width": "14cm", "height": "9cm"},
    _PLAIN | {"indent": "0.6cm", "spacing": "0cm", "heading": "12pt", "margin": "12pt", "hyphenate": "true"},
    _PLAIN | {"leading": "200%", "spacing": "0cm", "heading": "12pt", "width": "18cm"},
]
_FOOTNOTE = (
    '<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>'
    '<text:p text:style-name="Margin">Renée Dufresne was born in Quebec.</text:p></text:note-body></text:note>'
)


def marked_up(paragraphs: list[str], heading: str, prose: str) -> str:
    """A paragraph without a full stop is a heading."""
    return "\n".join((prose if text.endswith(".") else heading).format(escape(text)) for text in paragraphs)


def office_text(paragraphs: list[str], design: dict[str, object]) -> str:
    """An article as a flat OpenDocument file."""
    body = marked_up(paragraphs, *(f'<text:p text:style-name="{name}">{{}}</text:p>' for name in ("Head", "Body")))
    return _filled("article.fodt", title=escape(paragraphs[0]), body=body, **design)


def _filled(template: str, **values: object) -> str:
    return Template((HERE / template).read_text("utf-8")).substitute(values)


def convert(sources: list[Path], target: str) -> None:
    """LibreOffice runs on a profile of its own, so that an open window of it is no obstacle."""
    profile = f"-env:UserInstallation={(sources[0].parent / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", target, "--outdir", SAMPLES, *sources], check=True
    )


def main() -> None:
    """The ten articles, one of them again with a footnote, and one with a password."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        articles = sorted(SAMPLES.glob("[0-9]*.txt"))
        for path, design, wrapper in zip(articles, cycle(DESIGNS), cycle(["article", "div"]), strict=False):
            paragraphs = path.read_text("utf-8").strip().split("\n\n")
            body = marked_up(paragraphs, "<h2>{}</h2>", "<p>{}</p>").replace("h2>", "h1>", 2)
            page = _filled("article.html", title=escape(paragraphs[0]), body=body, wrapper=wrapper)
            path.with_suffix(".html").write_text(page, "utf-8")
            (folder / f"{path.stem}.fodt").write_text(office_text(paragraphs, design), "utf-8")
        first = (folder / "01.fodt").read_text("utf-8")
        (folder / "footnote.fodt").write_text(first.replace("March 1961.", f"March 1961.{_FOOTNOTE}"), "utf-8")
        for target in ("pdf", "docx"):
            convert(sorted(folder.glob("*.fodt")), target)
        lock = {
            "EncryptFile": {"type": "boolean", "value": "true"},
            "DocumentOpenPassword": {"type": "string", "value": "sesame"},
        }
        convert([(folder / "01.fodt").rename(folder / "locked.fodt")], f"pdf:writer_pdf_Export:{json.dumps(lock)}")
    for sample, example in EXAMPLES.items():
        shutil.copy(SAMPLES / sample, HERE.parents[1] / "examples" / "files" / example)


if __name__ == "__main__":
    main()
