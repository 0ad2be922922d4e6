"""Overload: what is refused, and how lost work is reported."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from hearhear.events import Health
from hearhear.pipeline import Pipeline
from hearhear.pipeline.workers import Workers
from hearhear.rooms import admission
from tests.pipeline.test_live import hear
from tests.scenes import scene
from tests.web.guests import guests
from tests.web.servers import eventually, metric, serving


def test_rooms_that_open_at_once_get_only_the_places_that_there_are(models):
    with serving(models, most_rooms=2) as server, guests() as guest, ThreadPoolExecutor() as pool:
        people = [guest(server.room(), "Ana") for _ in range(5)]
        answers = list(pool.map(lambda person: person.offer(), people))
        assert sorted(answer.status_code for answer in answers) == [200, 200, 409, 409, 409]
        ranked = sorted(zip(answers, people, strict=True), key=lambda pair: pair[0].status_code)
        (_, admitted), *_, (refusal, refused) = ranked
        assert "busy with other meetings" in refusal.text
        assert "busy with other meetings" in server.room().ask_for_seat("Ben").text
        assert guest(admitted.room, "Ben").offer().is_success
        admitted.room.end()
        eventually(lambda: refused.offer().is_success)


def test_the_first_room_is_admitted_while_the_models_still_work_for_the_last(models, monkeypatch):
    monkeypatch.setattr(Workers, "backlog", 60)
    with serving(models) as server, guests() as guest:
        guest(server.room(), "Ana").connect()
        assert server.room().ask_for_seat("Ben").status_code == 409


@pytest.mark.parametrize(
    ("seconds", "cores", "rooms"), [(0.06, 2, 5), (0.03, 2, 11), (0.06, 64, 8), (9, 2, 1)]
)
def test_a_slower_machine_takes_fewer_rooms(models, monkeypatch, seconds, cores, rooms):
    monkeypatch.setattr(admission.time, "thread_time", count(0, seconds).__next__)
    monkeypatch.setattr(admission, "usable_cores", lambda: cores)
    assert admission.rooms_carried(models) == rooms


def test_packets_that_the_system_drops_for_a_stalled_server_are_counted_and_announced(
    models, monkeypatch
):
    def shed():
        samples = metric(server, "hearhear_shed_total")
        return sum(each.value for each in samples if each.labels["work"] == "sound packets")

    monkeypatch.setattr("aioice.turn.UDP_SOCKET_BUFFER_SIZE", 8000)
    with serving(models) as server, guests() as guest:
        room, before, stalls, hear = server.room(), shed(), [2.5], Pipeline.hear
        guest(room, "Ana").connect()

        def stall(pipeline, *burst):
            if any(burst) and stalls:
                time.sleep(stalls.pop())
            hear(pipeline, *burst)

        monkeypatch.setattr(Pipeline, "hear", stall)
        fault = room.wait_for("health", id="sound:Ana", state="shed")
        assert fault["message"] == "The server was overloaded, and lost some of Ana's sound."
        assert shed() - before > 50
        assert room.events("gap", kind="shed", speaker="Ana", start=fault["since"])


@pytest.mark.parametrize("is_losing_sound", [False, True])
def test_a_voice_that_the_server_lost_is_not_blamed_on_the_other_microphones(
    models, is_losing_sound
):
    microphones = scene(("Ana", 1, "thanks"), silent=["Ben", "Cleo"], leak_db=-15)
    del microphones["Ana"]
    pipeline = Pipeline(models, live=True)
    pipeline.is_losing_sound = is_losing_sound
    list(hear(pipeline, microphones))
    pipeline.wait_until(at_most_pending=0)
    blamed = [each.id for each in pipeline.collect() if isinstance(each, Health)]
    assert ("crosstalk" in blamed) != is_losing_sound
