import gc
import os

import pytest

gc.set_threshold(100_000)  # with so much imported, each full collection is slow


@pytest.fixture(scope="session", autouse=True)
def cache_folder():
    """Where `make test` shares simulations. A test makes its own, unless it asks for `shared`."""
    return os.environ.pop("CTSL_CACHE", "")


@pytest.fixture
def shared(cache_folder, monkeypatch):
    """Let this test use a simulation that another has made, and share its own."""
    monkeypatch.setenv("CTSL_CACHE", cache_folder)
