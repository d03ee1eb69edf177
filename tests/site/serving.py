"""The two addresses at which a reader may open the built site."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@pytest.fixture(scope="session")
def served(site):
    """The site's address on a local server, under a sub-path."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(params=["from a server", "from files"])
def base(request, site, served):
    return served if request.param == "from a server" else f"{site.as_uri()}/"
