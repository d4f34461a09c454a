import gzip
from pathlib import Path

from factwalk.api import read
from factwalk.core import limits
from lab.operations.processes import until

FILES = sorted((Path(__file__).parents[2] / "examples" / "files").iterdir())


def test_a_job_reads_every_format_and_names_the_file_that_fails(light_gateway):
    client = light_gateway()
    files = [("file", (f"{path.name}.gz", gzip.compress(path.read_bytes()))) for path in FILES]
    job = client.post("/jobs", files=[*files, ("file", ("cut.pdf", b"%PDF-1.7"))]).headers["location"]
    until(lambda: not client.get(job).json()["waiting"], "the job", seconds=60)
    *done, failed = client.get(job).json()["documents"]
    assert failed["error"]["detail"].startswith("cut.pdf: the PDF is truncated")
    store = client.app.state.factwalk.kb
    stored = {document.id: document for document, _ in store.outdated("another model")}
    assert [(stored[each["id"]].text, stored[each["id"]].layout) for each in done] == [
        (document.text, document.layout) for document in read(FILES)
    ]


def test_a_small_upload_may_not_unpack_to_more_than_a_large_one_holds(light_gateway, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 5000)
    packed = gzip.compress(b'{"text": "%s"}\n' % (b"word " * 100) * 12)
    answer = light_gateway().post("/extract", content=packed, headers={"content-type": "application/gzip"})
    assert (answer.status_code, "5,000 characters" in answer.json()["detail"]) == (413, True)
