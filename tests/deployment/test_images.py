import json
import subprocess

import pytest

from tests.deployment.conftest import FOLDERS, stages_of

ROOMS = {"gateway": ["gateway", "cli.serve", "api.engine", "ingest", "kb", "teach", "transport.client"]}
FOREIGN = {
    "parser": {"tokenizers", "sqlalchemy", "redis", "psycopg"},
    "extractor": {"onnxruntime", "coreferee", "sqlalchemy", "redis", "psycopg"},
    "grounder": {"coreferee", "sqlalchemy", "psycopg"},
    "gateway": {"spacy", "onnxruntime", "coreferee", "redis"},
}
IMPORT_ALL = """
import importlib, importlib.metadata, json, pkgutil, sys
for room in sys.argv[1:]:
    package = importlib.import_module(f"factwalk.{room}")
    for module in pkgutil.walk_packages(getattr(package, "__path__", []), f"factwalk.{room}."):
        importlib.import_module(module.name)
print(json.dumps([package.__file__, [each.name.lower() for each in importlib.metadata.distributions()]]))
"""


@pytest.mark.parametrize("name", FOLDERS)
def test_an_image_can_import_all_of_its_service_and_has_no_others_libraries(images, name, tmp_path):
    command = ["python", "-c", IMPORT_ALL, *ROOMS.get(name, [name])]
    done = subprocess.run(command, env=images[name], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    place, installed = json.loads(done.stdout)
    assert "site-packages" in place
    assert not (FOREIGN[name] | {"pytest", "torch"}) & set(installed)


@pytest.mark.parametrize("name", FOLDERS)
def test_an_image_runs_as_a_user_that_kubernetes_can_tell_is_not_root(name):
    assert int(dict(stages_of(name)[-1])["USER"].split(":")[0]) > 0
