import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.pages import browser, doubling, visit  # noqa: F401

# A shell starts a background job with SIGINT ignored, and the processes that we start inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize="FRESH_SEEDS" not in os.environ,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 18)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty table store for each test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("PERMSEARCH_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The reference material that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "samples").is_dir():
        pytest.skip("the reference folder ../shared is absent")
    return folder
