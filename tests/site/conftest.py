"""Headless Chromium, and the built site. Run these tests with make check-site, after make book."""

import os
import shutil
from contextlib import ExitStack, closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import pytest
from lite import ANY_ORIGIN, Reader
from playwright.sync_api import sync_playwright

from tools import ROOT
from tools.browser.python import HOME, LOCK, fetch

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    assert program, "These tests need a browser named chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Open pages with any options of Playwright's new_page, such as has_touch or viewport."""
    pages = []

    def open_page(**options):
        pages.append(browser.new_page(**options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def site():
    """The folder of the built site. Set BOOK_SITE to check one that was built elsewhere."""
    folder = Path(os.environ.get("BOOK_SITE", ROOT / "_build" / "html")).resolve()
    assert (folder / "index.html").exists(), f"There is no site in {folder}. Run make book first."
    return folder


@pytest.fixture(scope="session")
def serve():
    """Serve a folder under a sub-path, and return its address. A list can gather the requests."""

    def start(folder, received=None):
        class Handler(SimpleHTTPRequestHandler):
            def end_headers(self):
                self.send_header(*ANY_ORIGIN)  # as Pyodide's own site does
                super().end_headers()

            def log_request(self, *_):
                if received is not None:
                    received.append(self.requestline)

        handler = partial(Handler, directory=folder.parent)
        server = servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        Thread(target=server.serve_forever).start()
        servers.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/"

    with ExitStack() as servers:
        yield start


@pytest.fixture(scope="session")
def served(serve, site):
    return serve(site)


@pytest.fixture(params=["from a server", "from files"])
def base(request, site, served):
    return served if request.param == "from a server" else f"{site.as_uri()}/"


@pytest.fixture(scope="session")
def pyodide(serve):
    """Where the browser gets Pyodide. With neither a folder nor a network, the test is skipped."""
    folder = os.environ.get("PYODIDE_FOLDER")
    try:
        fetch(LOCK)
    except OSError as error:
        if folder:
            raise
        pytest.skip(f"No notebook was run in the browser. {error}")
    return serve(Path(folder).resolve()) if folder else HOME


@pytest.fixture
def new_reader(browser, pyodide):
    with ExitStack() as stack:
        yield lambda base: Reader(
            stack.enter_context(closing(browser.new_context())), base, pyodide
        )


@pytest.fixture
def reader(new_reader, served):
    return new_reader(served)
