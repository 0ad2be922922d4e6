"""What only the live pipeline does: partial captions, shedding, and surviving a fault."""

import re
from dataclasses import replace
from threading import Event, Semaphore

import jiwer
import numpy as np
import pytest
from scipy.ndimage import maximum_filter1d
from whisper_normalizer.english import EnglishTextNormalizer

from hearhear.audio.vad import FRAME_SAMPLES
from hearhear.meeting import Meeting
from hearhear.pipeline import Pipeline, Resume
from hearhear.pipeline.workers import HUNG_SECONDS, Workers
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import read_audio
from tests.scenes import AGREEMENT, ROOT, latest, marks, scene, words_by_speaker


def hear(pipeline, microphones):
    for name in microphones:
        pipeline.join(name)
    for frames in zip(*(m.reshape(-1, FRAME_SAMPLES) for m in microphones.values()), strict=True):
        yield pipeline.hear(dict(zip(microphones, frames, strict=True)))


def run(models, microphones=None, **options):
    pipeline, events = Pipeline(models, live=True, **options), []
    for _ in hear(pipeline, microphones or scene(*AGREEMENT)):
        pipeline.wait_until(at_most_pending=0)
        events += pipeline.digest(pipeline.collect())
    pipeline.stop()
    return shown(events + pipeline.finish())


def shown(facts):
    return list(Meeting().follow(facts))


def partials(events):
    return [e.text for e in events if e.type == "utterance" and e.text and not e.final]


def test_captions_grow_while_a_person_speaks(models):
    assert partials(run(models))[0].startswith("I think we should")


@pytest.mark.parametrize(("viewer", "is_shown"), [("Ana", True), ("Ben", False)])
def test_they_grow_only_for_a_page_that_shows_them(models, viewer, is_shown):
    pipeline = Pipeline(models, live=True)
    pipeline.viewers = frozenset([viewer])
    list(hear(pipeline, {"Ana": scene(AGREEMENT[0])["Ana"][: 5 * SAMPLE_RATE // 2]}))
    pipeline.wait_until(at_most_pending=0)
    assert bool(partials(shown(pipeline.digest(pipeline.collect())))) == is_shown


def test_a_three_minute_monologue_keeps_giving_captions_and_each_word_once(models):
    demo = ROOT / "demo"
    without_pauses = _unbroken(sum(map(read_audio, demo.glob("*.opus"))))
    talk = np.pad(np.tile(without_pauses, 2), SAMPLE_RATE)
    assert len(talk) > 180 * SAMPLE_RATE
    events = run(models, {"Ana": talk})
    finals = [u for u in latest(events, "utterance") if u["text"]]
    assert max(np.diff([1, *(final["end"] for final in finals)])) < 15.5
    assert len(partials(events)) > len(finals)
    script = re.sub(r"(?m)^\w+:", "", (demo / "script.txt").read_text()) * 2
    heard = " ".join(final["text"] for final in finals)
    counts = jiwer.process_words(*map(EnglishTextNormalizer(), (script, heard)))
    assert max(counts.insertions, counts.deletions) < 0.02 * counts.hits


def _unbroken(samples):
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    return frames[maximum_filter1d(frames.std(axis=1), 5) > 0.01].ravel()


def test_overload_sheds_extras_says_so_and_keeps_the_words(models):
    class Behind(Workers):
        def backlog_of(self, owner):
            return 5

    microphones = scene(*AGREEMENT, ("Cleo", 9, "yes"), seconds=11)
    events = run(replace(models, workers=Behind(1)), microphones)
    assert not partials(events)
    assert words_by_speaker(events)["Ben"] == "yes i agree that is a good idea"
    said = [event.message for event in events if event.type == "health"]
    assert any("skips partial captions, pooled audio." in message for message in said)


@pytest.mark.parametrize(
    ("fault", "named"),
    [("throws", "failed (MemoryError)"), ("dies", "failed (RuntimeError)"), ("hangs", "hung")],
)
def test_a_failing_recogniser_costs_only_that_utterance(models, monkeypatch, fault, named):
    models = replace(models, workers=Workers(1))
    read, released = models.recogniser.read, Event()

    def fail_on_ana(request):
        transcription = read(request)
        if "battery is not ready" in transcription.text:
            if fault == "hangs":
                for job in models.workers._running:
                    job.began -= HUNG_SECONDS
                released.wait()
            raise MemoryError if fault == "throws" else SystemExit
        return transcription

    monkeypatch.setattr(models.recogniser, "read", fail_on_ana)
    events = run(models, scene(*AGREEMENT, seconds=40))
    released.set()
    assert words_by_speaker(events) == {
        "Ana": "i think we should move the launch to september",
        "Ben": "yes i agree that is a good idea",
    }
    assert all(utterance["final"] for utterance in latest(events, "utterance"))
    broken, mended = (event for event in events if event.type == "health")
    assert (broken.state, mended.state) == ("broken", "ok")
    assert f"A model {named}" in broken.message


@pytest.mark.parametrize(("fault", "named"), [("throws", "failed"), ("hangs", "hung")])
def test_a_failing_text_model_costs_one_estimate_and_no_caption(models, monkeypatch, fault, named):
    models = replace(models, workers=Workers(1))
    predict, released = models.bundle.predict, Event()

    def fail_on_ana(window, language):
        if "September" in window.target.text:
            if fault == "hangs":
                for job in models.workers._running:
                    job.began -= HUNG_SECONDS
                released.wait()
            raise MemoryError
        return predict(window, language)

    monkeypatch.setattr(models.bundle, "predict", fail_on_ana)
    events = run(models)
    released.set()
    assert "september" in words_by_speaker(events)["Ana"]
    assert marks(events) == {("Ben", "support", "Ana")}
    assert f"A model {named}" in latest(events, "gap")[0]["message"]


def test_a_short_response_does_not_wait_for_someone_elses_words(models, monkeypatch):
    read, released = models.recogniser.read, Event()

    def slow_on_ana(request):
        transcription = read(request)
        if "September" in transcription.text:
            released.wait()
        return transcription

    monkeypatch.setattr(models.recogniser, "read", slow_on_ana)
    ready, events = Semaphore(0), []
    pipeline = Pipeline(replace(models, workers=Workers(3)), live=True, on_ready=ready.release)
    for _ in hear(pipeline, scene(*AGREEMENT)):
        pass
    while not any(e.type == "caption" and e.final for e in events):
        ready.acquire()
        events += pipeline.digest(pipeline.collect())
    released.set()
    assert {e.speaker for e in events if e.type == "caption" and e.final} == {"Ben"}
    pipeline.stop()
    stances = latest(shown(events + pipeline.finish()), "stance")
    assert {(s["speaker"], s["label"], s["final"]) for s in stances} == {("Ben", "support", True)}


def test_a_resumed_meeting_carries_on_its_clock_and_numbers(models):
    events = run(models, resume=Resume(time=100, utterances=7))
    first = latest(events, "utterance")[0]
    assert (first["id"], int(first["start"])) == ("u8", 100)


def test_words_only_uses_no_audio_evidence(models):
    stances = [event for event in run(replace(models, words_only=True)) if event.type == "stance"]
    assert {stance.evidence for stance in stances} == {("words",)}
