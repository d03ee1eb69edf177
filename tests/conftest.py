import matplotlib.pyplot as plt
import pytest

import kmeans_lib as km


@pytest.fixture(params=["plain", "compiled"])
def each_kind_of_steps(request):
    """Run a test on the plain steps and again on the compiled ones, however small its data."""
    with km.using_steps(request.param):
        yield


@pytest.fixture
def off_screen():
    """Draw without a window, and close the figures afterward."""
    plt.switch_backend("agg")
    yield
    plt.close("all")
