"""A real Chromium on a real server."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from factwalk.api import Factwalk
from factwalk.gateway import create_app
from tests.transport.threads import listening

PATIENCE = 60_000


# Not for the whole session: while Playwright runs, no other test could start an event loop in this thread.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def pipeline(stages, tmp_path):
    with Factwalk(tmp_path / "facts.db", **stages) as factwalk:
        yield factwalk


@pytest.fixture
def visit(browser, pipeline):
    """Opens the page. Any script error, breach of the policy, dialog or request to another host fails the test."""
    faults = []
    with ExitStack() as stack:

        def start(view="", width=1280, access=None):
            url = stack.enter_context(listening(create_app(pipeline, access=access)))
            context = stack.enter_context(browser.new_context(base_url=url, viewport={"width": width, "height": 800}))
            context.set_default_timeout(PATIENCE)
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
            page.on("request", lambda request: url in request.url or faults.append(request.url))
            page.goto(f"/#/{view}")
            return page

        yield start
    assert faults == []
