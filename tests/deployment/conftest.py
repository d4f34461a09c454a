"""Each image's contents, made by replaying its Dockerfile's build stage with no Docker engine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from factwalk.core.spacy_model import model_path
from lab.operations.topology import ROOT

FOLDERS = {name: f"services/{name}" for name in ("parser", "extractor", "grounder")} | {"gateway": "gateway"}


def stages_of(name):
    """Each stage of a Dockerfile, as pairs of an instruction and its argument."""
    stages = []
    for line in (ROOT / FOLDERS[name] / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        instruction, _, argument = line.partition(" ")
        if instruction == "FROM":
            stages.append([])
        elif instruction.isupper():
            stages[-1].append((instruction, argument))
    return stages


def copy(sources, target):
    """COPY, of no more than .dockerignore lets through."""
    allowed = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    target.mkdir(parents=True, exist_ok=True)
    for source in allowed if sources == ["."] else sources:
        assert source.split("/")[0] in allowed
        if (ROOT / source).is_dir():
            shutil.copytree(ROOT / source, target / source, dirs_exist_ok=True, ignore=lambda *_: ["__pycache__"])
        else:
            shutil.copy(ROOT / source, target)


def settings(argument, known):
    return dict(pair.replace("$PATH", known["PATH"]).split("=", 1) for pair in argument.split())


def replay(name, folder):
    """The variables that the finished image sets, with its files under `folder`."""
    home, source = folder / "factwalk", folder / "source"
    inherited = os.environ | {"PYTHONPATH": "", "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    build, final = ([(i, a.replace("/opt/factwalk", str(home))) for i, a in stage] for stage in stages_of(name))
    variables = dict(inherited)
    for instruction, argument in build:
        if instruction == "ENV":  # For speed, uv keeps its cache and Python compiles only what it imports.
            variables |= settings(argument, variables) | {"UV_NO_CACHE": "0", "UV_COMPILE_BYTECODE": "0"}
        elif instruction == "COPY":
            copy(argument.split()[:-1], source / argument.split()[-1])
        elif instruction == "RUN" and argument.startswith("pip install"):
            assert argument.split()[-1] in (ROOT / "constraints.txt").read_text().split(), "it is the uv used here"
        elif instruction == "RUN":
            if "model_path" in argument:  # The copy that is already here stands in for a download of 400 MB.
                (cache := home / "cache" / "factwalk").mkdir(parents=True)
                (cache / model_path().name).symlink_to(model_path())
            done = subprocess.run(["sh", "-c", argument], cwd=source, env=variables, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    shutil.rmtree(source)
    # Without the caller's own cache, a model that the image lacks would be missed.
    return {"PYTHONPATH": "", "XDG_CACHE_HOME": str(folder / "none")} | settings(dict(final)["ENV"], inherited)


@pytest.fixture(scope="session")
def images(tmp_path_factory):
    return {name: replay(name, tmp_path_factory.mktemp(name)) for name in FOLDERS}
