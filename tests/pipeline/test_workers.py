import time
from concurrent.futures import Future, wait
from threading import Event

import pytest

from hearhear.pipeline.workers import Jobs, Priority, Workers


class Bench:
    """One thread, held back until all the jobs have been asked for."""

    def __init__(self):
        self.workers, self._gate, self._order, self._jobs = Workers(1), Event(), [], []
        holding = Event()
        self.room().submit(Priority.SPEECH, lambda: (holding.set(), self._gate.wait()))
        holding.wait()

    def room(self, live=True):
        return Jobs(self.workers, live=live)

    def ask(self, room, name, priority=Priority.SPEECH, **options):
        def work():
            self._order.append(name)
            time.sleep(0.001)

        self._jobs.append(room.submit(priority, work, **options))
        return self._jobs[-1]

    def order(self):
        self._gate.set()
        wait(self._jobs)
        return self._order


@pytest.fixture
def bench():
    return Bench()


def test_speech_passes_video_then_partial_captions_then_a_replay(bench):
    room = bench.room()
    bench.ask(bench.room(live=False), "replay")
    for priority in Priority.PARTIAL_CAPTION, Priority.VIDEO, Priority.SPEECH:
        bench.ask(room, priority.name, priority)
    assert bench.order() == ["SPEECH", "VIDEO", "PARTIAL_CAPTION", "replay"]


def test_a_quiet_room_does_not_queue_behind_an_overloaded_one(bench):
    loud, quiet = bench.room(), bench.room()
    for _ in range(20):
        bench.ask(loud, "loud")
    time.sleep(0.01)
    assert loud.backlog > quiet.backlog == 0
    bench.ask(quiet, "quiet")
    assert bench.order().index("quiet") <= 1


def test_a_replay_is_no_backlog(bench):
    bench.ask(replay := bench.room(live=False), "replay")
    time.sleep(0.01)
    assert replay.backlog == bench.workers.backlog == 0
    bench.order()


def test_a_short_job_passes_a_patient_one_unless_it_needs_its_result(bench):
    room = bench.room()
    monologue = bench.ask(room, "monologue", patience=60)
    bench.ask(room, "its sequel", after=monologue)
    bench.ask(room, "yes")
    assert bench.order() == ["yes", "monologue", "its sequel"]


def test_a_job_follows_one_that_failed(bench):
    bench.ask(bench.room(), "next", after=(failed := Future()))
    failed.set_exception(MemoryError())
    assert bench.order() == ["next"]
