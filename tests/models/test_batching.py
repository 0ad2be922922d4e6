import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hearhear.models.batching import Batcher


def test_calls_that_come_during_a_batch_make_the_next_one():
    batches = []

    def double(items):
        while not batches and len(items) + len(batcher._waiting) < 6:
            time.sleep(0.001)
        batches.append(items)
        return [2 * item for item in items]

    batcher = Batcher(double)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(batcher, range(6))) == [0, 2, 4, 6, 8, 10]
    assert len(batches) <= 2


def test_a_failed_batch_does_not_stop_the_next():
    batcher = Batcher(lambda items: [1 / item for item in items])
    with pytest.raises(ZeroDivisionError):
        batcher(0)
    assert batcher(2) == 0.5
