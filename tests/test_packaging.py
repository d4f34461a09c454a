import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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


def brought_by(needs, found):
    """The distributions that installing these brings."""
    for need in needs:
        if (name := canonicalize_name(need.name)) not in found:
            found.add(name)
            further = map(Requirement, metadata.requires(name) or [])
            extras = [{"extra": extra} for extra in need.extras or [""]]
            brought_by([each for each in further if not each.marker or any(map(each.marker.evaluate, extras))], found)
    return found


def test_a_plain_install_brings_all_that_is_imported_even_inside_a_function():
    roots = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    sources = "\n".join(path.read_text("utf-8") for root in roots for path in (ROOT / root).rglob("*.py"))
    imported = set(re.findall(r"^ *(?:import|from(?= [\w.]+ import )) (\w+)", sources, re.MULTILINE))
    brought = brought_by(map(Requirement, PROJECT["project"]["dependencies"]), set())
    owners = metadata.packages_distributions()
    provided = {module for module in owners if brought & set(map(canonicalize_name, owners[module]))}
    assert imported - provided - sys.stdlib_module_names == {
        "factwalk",
        *PROJECT["project"]["optional-dependencies"]["views"],
    }
