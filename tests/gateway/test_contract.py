"""schemathesis makes up requests from the OpenAPI document, and holds the answers to it.

The variable SCHEMATHESIS replaces the arguments that keep the run short.
"""

import os
import subprocess
import sys
from pathlib import Path

from factwalk.api import Factwalk
from factwalk.gateway import create_app
from factwalk.serving.access import Access
from tests.transport.threads import listening

ROOT = Path(__file__).parents[2]


def test_no_request_gets_a_500_or_an_answer_that_departs_from_the_openapi_document(stages, tmp_path):
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        assert list(factwalk.stream(ROOT / "examples" / "news.jsonl"))
        with listening(create_app(factwalk, access=Access(["tester"], rate=None))) as url:
            program = [Path(sys.executable).with_name("schemathesis"), "--config-file", ROOT / "schemathesis.toml"]
            command = [*program, "run", f"{url}/openapi.json", "-H", "Authorization: Bearer tester"]
            command += os.environ.get("SCHEMATHESIS", "--phases examples,fuzzing --max-examples 10").split()
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
