from types import SimpleNamespace

import pytest

from hearhear.errors import UserError
from hearhear.rooms.cluster.worker import cores_to_lend


def test_a_machine_with_no_memory_for_an_actor_says_so_unless_it_lends_no_cores(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**9))
    with pytest.raises(UserError, match=r"has 1\.0 GB free"):
        cores_to_lend(None)
    assert cores_to_lend(0) == 0
