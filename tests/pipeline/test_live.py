"""The live pipeline's own ways: partial captions, shedding, and outliving a fault."""

from dataclasses import replace
from threading import Event

from hearhear.audio.voice import FRAME_SAMPLES
from hearhear.pipeline import Pipeline, Resume
from hearhear.pipeline.workers import Priority, Workers
from tests.scenes import AGREEMENT, latest, scene, words_by_speaker


def run(models, **options):
    microphones, pipeline, events = scene(*AGREEMENT), Pipeline(models, live=True, **options), []
    for name in microphones:
        pipeline.join(name)
    for frames in zip(*(m.reshape(-1, FRAME_SAMPLES) for m in microphones.values()), strict=True):
        pipeline.hear(dict(zip(microphones, frames, strict=True)))
        pipeline.wait_until(at_most_pending=0)
        events += pipeline.digest(pipeline.collect())
    pipeline.stop()
    return events + pipeline.finish()


def partials(events):
    return [e.text for e in events if e.type == "utterance" and e.text and not e.final]


def test_captions_grow_while_a_person_speaks(models):
    assert partials(run(models))[0].startswith("I think we should")


def test_overload_sheds_extras_says_so_and_keeps_the_words(models):
    class Behind(Workers):
        backlog = 5

    events = run(replace(models, workers=Behind(1)))
    assert not partials(events)
    assert words_by_speaker(events)["Ben"] == "yes i agree that is a good idea"
    assert "skips partial captions, pooled audio." in latest(events, "health")[0]["message"]


def test_a_failing_recogniser_costs_only_that_utterance(models, monkeypatch):
    read = models.recogniser.read

    def fail_on_ana(*arguments):
        reading = read(*arguments)
        if reading.text.startswith("I think"):
            raise MemoryError
        return reading

    monkeypatch.setattr(models.recogniser, "read", fail_on_ana)
    events = run(models)
    assert words_by_speaker(events)["Ben"] == "yes i agree that is a good idea"
    assert all(utterance["final"] for utterance in latest(events, "utterance"))
    assert [health["state"] for health in latest(events, "health")] == ["broken"]


def test_a_resumed_meeting_carries_on_its_clock_and_numbers(models):
    events = run(models, resume=Resume(time=100, utterances=7))
    first = latest(events, "utterance")[0]
    assert (first["id"], int(first["start"])) == ("u8", 100)


def test_words_only_uses_no_audio_evidence(models):
    stances = [event for event in run(models, words_only=True) if event.type == "stance"]
    assert {stance.evidence for stance in stances} == {("words",)}


def test_speech_overtakes_waiting_video_and_partial_captions():
    workers, gate, order = Workers(1), Event(), []
    workers.submit(Priority.SPEECH, gate.wait)
    jobs = [workers.submit(p, lambda p=p: order.append(p)) for p in reversed(Priority)]
    gate.set()
    for job in jobs:
        job.result()
    assert order == list(Priority)
