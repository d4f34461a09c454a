"""Fixtures that every room shares, so that each model loads once in a run."""

import pytest
from hypothesis import settings

from tests.postgres import postgres, postgres_url  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def parser():
    from factwalk.parser import Parser

    return Parser()


@pytest.fixture(scope="session")
def extractor():
    from factwalk.extractor import Extractor

    return Extractor()


@pytest.fixture(scope="session")
def grounder():
    from factwalk.grounder import Grounder

    return Grounder()


@pytest.fixture(scope="session")
def stages(parser, extractor, grounder):
    """The real stages, as keyword arguments of `Factwalk`."""
    return {"parser": parser, "extractor": extractor, "grounder": grounder}


@pytest.fixture(scope="session")
def factwalk(stages):
    """The whole pipeline in this process, with no store."""
    from factwalk.api import Factwalk

    with Factwalk(**stages) as pipeline:
        yield pipeline
