import pytest
from hypothesis import settings

from hearhear.pipeline import Models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    loaded = Models.load()
    loaded.warm_up()
    return loaded
