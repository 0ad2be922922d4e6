from pathlib import Path

import pytest
from hypothesis import settings

from hearhear.pipeline import Models
from tests.pretrained import hide_unlisted_models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30)
settings.load_profile("seeded")
hide_unlisted_models()

# These play sound at its real speed or depend on timing, so they need a core when they ask for it.
# scripts/test runs all the others beside them, at a low priority.
REAL_TIME = (
    "browser/",
    "cli/test_bench.py",
    "cluster/",
    "models/test_batching.py",
    "pipeline/test_workers.py",
    "recordings/test_corrections.py",
    "recordings/test_recorded.py",
    "rooms/",
    "rtc/",
    "web/",
)
NOT_REAL_TIME = "web/test_schema.py", "web/test_translations.py"


def pytest_itemcollected(item):
    path = item.path.relative_to(Path(__file__).parent).as_posix()
    if path.startswith(REAL_TIME) and path not in NOT_REAL_TIME:
        item.add_marker("real_time")


class _HeldPatches(pytest.MonkeyPatch):
    """Keeps each stand-in alive until after it has been taken out.

    Python 3.11 frees a replaced method before it clears the class's method cache. If that lets
    another thread run, as freeing a video frame does, a server's thread calls freed memory.
    """

    def __init__(self):
        super().__init__()
        self._held = []

    def setattr(self, *arguments, **options):
        self._held.append(arguments)
        super().setattr(*arguments, **options)


@pytest.fixture
def monkeypatch():
    with _HeldPatches.context() as patches:
        yield patches


@pytest.fixture(scope="session")
def models():
    loaded = Models.load()
    loaded.warm_up()
    return loaded
