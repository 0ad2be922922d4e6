import pytest

from hearhear.sources.replay import replay
from tests.scenes import write_folder


@pytest.fixture
def play(tmp_path, models):
    return lambda microphones: list(replay(write_folder(tmp_path, microphones), models))
