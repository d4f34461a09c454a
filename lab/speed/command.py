"""`factwalk extract`, from its start to its exit."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from factwalk.core.document import Document
from factwalk.core.spacy_model import model_path
from lab.speed.texts import OPENING
from lab.speed.timing import Cost, cost_of

FACTWALK = [sys.executable, "-m", "factwalk.cli"]
MODEL_LIBRARIES = {"spacy", "onnxruntime", "tokenizers"}
_STOCK = "import sys; sys.modules['torch'] = None; import spacy; spacy.load(sys.argv[1]); print(flush=True)"
"""spaCy imports PyTorch where it is installed, as it is for the lab. factwalk's workers do not."""


class Start(NamedTuple):
    """Median seconds on the clock, from the start of a process to its first line."""

    ours: float
    stock: float
    help: float
    help_loads_a_model: bool


def extract(documents: list[Document], workers: int = 1) -> Cost:
    """Of the command and its workers, from one file to JSON Lines."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "documents.jsonl")
        file.write_text("".join(each.model_dump_json(include={"id", "text"}) + "\n" for each in documents), "utf-8")
        command = [*FACTWALK, "extract", file, "--format", "jsonl", "--workers", str(workers)]
        return cost_of(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), _children_seconds)


def start(rounds: int) -> Start:
    """The three take turns."""
    commands = (
        [*FACTWALK, "extract", "--format", "jsonl", "--text", OPENING],
        [sys.executable, "-c", _STOCK, str(model_path())],
        [*FACTWALK, "--help"],
    )
    seconds = zip(*(map(_until_first_line, commands) for _ in range(rounds)), strict=True)
    traced = subprocess.run([FACTWALK[0], "-X", "importtime", *commands[2][1:]], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in traced.stderr.splitlines()}
    return Start(*map(statistics.median, seconds), bool(imported & MODEL_LIBRARIES))


def _until_first_line(command: list[str]) -> float:
    begun = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        seconds = time.perf_counter() - begun
        process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
