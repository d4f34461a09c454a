"""The programs in examples/, and the code and commands in the pages on Python and on formats."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import networkx
import pytest
from typer.testing import CliRunner

from factwalk import api
from factwalk.api import Factwalk
from factwalk.cli import app
from factwalk.gateway import create_app
from tests.api.gateways import served

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def clone(stages, tmp_path, monkeypatch):
    """A working folder with the examples in it, where every pipeline uses the models that are already loaded."""
    for name, stage in stages.items():
        monkeypatch.setattr(f"factwalk.{name}.{name.title()}", lambda stage=stage: stage)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def gateway(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Factwalk(tmp_path / "served.db") as factwalk, served(create_app(factwalk)) as url:
        yield url


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(f"examples/{name}", run_name="__main__")
        return capsys.readouterr().out

    return run


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_a_folder_becomes_a_graph(run):
    assert "Inês Carvalho" in run("folder_to_graph.py", "examples/files", "facts.graphml")
    names = [name for _, name in networkx.read_graphml("facts.graphml").nodes("name")]
    assert names.count("Harbour Light Instruments") == names.count("Kestrel Biosciences") == 1


def test_a_custom_schema_names_the_facts(run):
    assert re.search("Norvik Group +acquired +Tidewater Mills", run("custom_schema.py"))


def test_another_system_gets_facts_under_its_own_ids(run, gateway):
    assert re.search(r"contact-17 \S+ account-3", run("call_gateway.py", gateway))


def test_the_python_page_runs_from_the_top(gateway, capsys):
    exec("".join(blocks("python.md", "python")).replace("http://localhost:8000", gateway), {})
    printed = capsys.readouterr().out
    assert printed.startswith("Inês Carvalho dbo:birth")
    assert re.search(r"^contact-17 \S+ Bath$", printed, re.MULTILINE)
    assert "Norvik Group account-3" in printed


def test_the_commands_on_the_formats_page_run(monkeypatch):
    monkeypatch.setattr(api, "Factwalk", lambda db, workers, **stages: Factwalk(db))
    for line in "".join(blocks("formats.md", "sh")).splitlines():
        command, _, piped = line.partition(" < ")
        done = CliRunner().invoke(app, shlex.split(command)[1:], Path(piped).read_bytes() if piped else b"")
        assert (done.exit_code, done.stderr) == (0, ""), line
        assert "Carvalho" in done.stdout or "Dufresne" in done.stdout or "Zoë Marsh" in done.stdout, line
    text = (ROOT / "examples" / "files" / "thread.xml").read_text("utf-8")
    mentions = re.findall(r'\tmention\t"(.*)"\tENG_DF\w+:(\d+)-(\d+)', done.stdout)
    assert {"Leeds", "tidal_bob"} <= {name for name, *_ in mentions}
    assert all(text[int(start) : int(end) + 1] == name for name, start, end in mentions)
