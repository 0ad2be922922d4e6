import pytest

from tests.web.guests import guests
from tests.web.servers import serving


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def server(models, data):
    with serving(models, data) as client:
        yield client


@pytest.fixture
def guest():
    with guests() as seat:
        yield seat
