import numpy as np
import pytest
from scipy.signal import lfilter

from hearhear.signals import SAMPLE_RATE
from hearhear.sources.replay import replay
from tests.scenes import (
    AGREEMENT,
    SHARED,
    latest,
    needs_shared,
    scene,
    words_by_speaker,
    write_folder,
)

TIME = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
RANDOM = np.random.default_rng(0)
HISS = RANDOM.normal(0, 0.03, len(TIME))
KEYS = lfilter([1], [1, -0.995], RANDOM.random(len(TIME)) < 6 / SAMPLE_RATE)
NOTES = 220 * 2 ** (RANDOM.choice([0, 2, 4, 7, 9], 50)[(TIME * 2.5).astype(int)] / 12)
NOISES = {
    "digital silence": 0 * TIME,
    "hiss": HISS,
    "hum": sum(0.05 / n * np.sin(2 * np.pi * 50 * n * TIME) for n in range(1, 12)) * (TIME > 2),
    "typing": HISS * (8 * KEYS + 0.01),
    "breath": lfilter([1], [1, -0.9], HISS) * (np.sin(TIME * 1.5) ** 8 + 0.005),
    "music": sum(0.2 / n * np.sin(2 * np.pi * NOTES * n * TIME) for n in (1, 2, 3, 4))
    * np.exp(-8 * (TIME % 0.4)),
}


@pytest.fixture
def play(tmp_path, models):
    return lambda microphones: list(replay(write_folder(tmp_path, microphones), models))


def marks(events):
    said = {utterance["id"]: utterance for utterance in latest(events, "utterance")}
    return {
        (stance["speaker"], stance["label"], said[stance["statement"]]["speaker"])
        for stance in latest(events, "stance")
        if stance["label"] != "neutral"
    }


def test_a_proposal_is_flagged_and_gets_its_support_and_its_objection(play):
    events = play(scene(*AGREEMENT, ("Dan", 9, "disagree"), seconds=12, leak_db=-20))
    assert words_by_speaker(events) == {
        "Ana": "i think we should move the launch to september because the battery is not ready",
        "Ben": "yes i agree that is a good idea",
        "Dan": "no i disagree",
    }
    assert marks(events) == {("Ben", "support", "Ana"), ("Dan", "oppose", "Ana")}
    assert latest(events, "importance")[0]["important"]
    assert all(row["final"] for kind in ("utterance", "stance") for row in latest(events, kind))
    assert [event.seq for event in events] == list(range(1, len(events) + 1))


def test_two_replays_give_the_same_events(play):
    microphones = scene(*AGREEMENT, ("Dan", 3, "disagree"), leak_db=-20)
    assert play(microphones) == play(microphones)


def test_lone_words_are_kept(play):
    events = play(scene(("Ana", 1, "yes"), ("Ben", 3, "no"), ("Cleo", 5, "thanks"), seconds=7))
    assert words_by_speaker(events) == {"Ana": "yes", "Ben": "no", "Cleo": "thank you"}


def test_words_that_run_to_the_end_of_the_file_are_kept(play):
    microphones = scene(("Ana", 1, "disagree"))
    end = np.flatnonzero(np.abs(microphones["Ana"]) > 0.01)[-1]
    assert words_by_speaker(play({"Ana": microphones["Ana"][:end]})) == {"Ana": "no i disagree"}


@pytest.mark.parametrize("noise", NOISES)
def test_noise_yields_no_words(play, noise):
    events = play({"Ana": NOISES[noise]})
    assert words_by_speaker(events) == {}
    assert not latest(events, "importance")


def test_a_transcript_goes_through_the_same_meeting(tmp_path, models):
    path = tmp_path / "meeting.vtt"
    path.write_text(
        "WEBVTT\n\n00:01.000 --> 00:06.000\n"
        "<v Ana>I suggest that we hire two more testers before the summer.\n\n"
        "00:04.500 --> 00:05.800\n<v Ben>Yes, I agree.\n\n"
        "00:06.500 --> 00:09.000\n<v Dan>No, I don't think we can afford that.\n"
    )
    assert marks(list(replay(path, models))) == {
        ("Ben", "support", "Ana"),
        ("Dan", "oppose", "Ana"),
    }


@needs_shared
@pytest.mark.parametrize(
    "clip",
    [
        "head-pose-face-detection-female.gif",
        "head-pose-face-detection-male.gif",
        "head-pose-face-detection-female-and-male.gif",
        "asl-yes.mkv",
        "EN2001a-A-21.39-25.86-video.mp4",
    ],
)
def test_a_real_face_is_found_and_followed_and_gives_no_nod(models, clip):
    events = list(replay(SHARED / "faces" / clip, models))
    directions = [gaze["direction"] for gaze in latest(events, "gaze")]
    assert (directions[0], directions[-1]) == ("front", None)
    assert "nod" not in [gesture["kind"] for gesture in latest(events, "gesture")]
