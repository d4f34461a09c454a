"""The fetch, against a channel on this machine that holds a tiny package of the model's name."""

import hashlib
import io
import json
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from factwalk.core.errors import UnavailableError
from factwalk.core.spacy_model import NAME, VERSION, cached_model, model_path

PACKAGE = f"spacy-model-{NAME}-{VERSION}-0.tar.bz2"


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        self.server.asked.append(self.path)


@pytest.fixture
def channel(tmp_path):
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    write_package(folder, b"genuine")
    digest = hashlib.sha256((folder / PACKAGE).read_bytes()).hexdigest()
    record = {"name": f"spacy-model-{NAME}", "version": VERSION, "build": "0", "build_number": 0, "sha256": digest}
    index = {"info": {"subdir": "noarch"}, "packages": {PACKAGE: record | {"subdir": "noarch", "depends": []}}}
    (folder / "repodata.json").write_text(json.dumps(index))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.asked, server.folder, server.url = [], folder, f"http://127.0.0.1:{server.server_port}/channel"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def write_package(folder, content):
    with tarfile.open(folder / PACKAGE, "w:bz2") as archive:
        entry = tarfile.TarInfo(f"site-packages/{NAME}/{NAME}-{VERSION}/meta.json")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))


def test_callers_that_start_together_fetch_once(channel, tmp_path, capsys):
    with ThreadPoolExecutor(3) as threads:
        paths = set(threads.map(lambda _: cached_model(tmp_path / "cache", channel.url), range(3)))
    assert [(path / "meta.json").read_text() for path in paths] == ["genuine"]
    assert sum(path.endswith(PACKAGE) for path in channel.asked) == 1
    output = capsys.readouterr()
    assert "Fetching" in output.err
    assert not output.out


def test_a_download_with_another_checksum_is_refused_and_leaves_nothing(channel, tmp_path):
    write_package(channel.folder, b"altered")
    with pytest.raises(UnavailableError, match="checksum"):
        cached_model(tmp_path / "cache", channel.url)
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


def test_a_channel_without_the_model_gives_a_clear_error(channel, tmp_path):
    (channel.folder / "repodata.json").write_text('{"packages": {}}')
    with pytest.raises(UnavailableError, match="does not hold it"):
        cached_model(tmp_path / "cache", channel.url)


def test_the_path_holds_the_pinned_model():
    assert json.loads((model_path() / "meta.json").read_text("utf-8"))["version"] == VERSION
