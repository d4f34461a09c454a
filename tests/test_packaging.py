import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


def group(name):
    entries = PROJECT["dependency-groups"][name]
    return {
        need for entry in entries for need in ([entry] if isinstance(entry, str) else group(entry["include-group"]))
    }


def test_a_plain_install_is_the_four_services_together():
    services = set().union(*map(group, ["parser", "extractor", "grounder", "gateway"]))
    assert services == set(PROJECT["project"]["dependencies"])


def test_every_dependency_is_pinned():
    pinned = set(re.findall(r"^([\w-]+)==", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE))
    assert {re.match(r"[\w-]+", need)[0] for need in [*PROJECT["project"]["dependencies"], *group("dev")]} <= pinned
