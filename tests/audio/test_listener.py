from itertools import combinations, islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import sawtooth

from hearhear.audio.listener import Listener
from hearhear.audio.vad import FRAME_SAMPLES, FRAME_SECONDS, VoiceDetector
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.signals import SAMPLE_RATE
from tests.scenes import across_a_table, gain, line, scene


def in_step(microphones):
    for at in range(FRAME_SAMPLES, max(map(len, microphones.values())), FRAME_SAMPLES):
        going = {name: heard for name, heard in microphones.items() if at < len(heard)}
        yield {name: heard[at - FRAME_SAMPLES : at] for name, heard in going.items()}


def closed_clips(microphones, rehearsed=False):
    """Each utterance, with the time at which it was known to be over."""
    listener, clips = Listener(), []
    for name in microphones:
        listener.add(name)
    if rehearsed:
        listener.rehearse([list(in_step(microphones))])
    for frames in in_step(microphones):
        clips += [(clip, listener.time) for clip in listener.hear(frames)]
    return [(clip, known) for clip, known in clips if clip.stage == "closed"]


def spans(microphones):
    found = {}
    for clip, _ in closed_clips(microphones):
        start, _ = found.get(clip.speaker, (clip.start, None))
        found[clip.speaker] = start, clip.end
    return found


def about(start, name):
    return pytest.approx((start, start + len(line(name)) / SAMPLE_RATE), abs=0.3)


def vowel(seconds):
    """A steady voice that dips, without pausing, five times a second."""
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    syllables = 0.03 + np.sin(np.pi * 5 * time) ** 2
    return (0.2 * syllables * sawtooth(2 * np.pi * 130 * time)).astype(np.float32)


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


@pytest.mark.parametrize(("gap", "utterances"), [(0.2, 1), (0.5, 2)])
def test_an_utterance_ends_at_300_ms_of_silence(gap, utterances):
    heard = np.concatenate([silence(1), vowel(1), silence(gap), vowel(1), silence(1)])
    clips = closed_clips({"Ana": heard})
    assert len(clips) == utterances
    assert all(known - clip.end == pytest.approx(0.3) for clip, known in clips)


def test_a_monologue_with_no_pause_is_cut_at_quiet_moments_and_loses_nothing():
    heard = np.concatenate([silence(1), vowel(40), silence(1)])
    clips = [clip for clip, _ in closed_clips({"Ana": heard})]
    assert len(clips) == 3
    for before, after in pairwise(clips):
        assert before.end == after.start
        assert np.abs(before.samples[-FRAME_SAMPLES:]).max() < 0.1
    whole = np.concatenate([clip.samples for clip in clips])
    assert np.array_equal(np.trim_zeros(whole), np.trim_zeros(heard))


def test_a_monologue_is_cut_at_a_short_pause_once_it_is_long():
    parts = [silence(1), vowel(3), silence(0.22), vowel(6), silence(0.22), vowel(3), silence(1)]
    ends = [clip.end for clip, _ in closed_clips({"Ana": np.concatenate(parts)})]
    assert ends == pytest.approx([10.22, 13.44], abs=0.1)


@settings(max_examples=40)
@given(
    leak_db=st.integers(-35, -15),
    delay=st.floats(-0.1, 0.15),
    ana_db=st.integers(-22, 0),
    cleo_db=st.integers(-22, 0),
)
def test_a_leak_goes_to_nobody_whatever_the_gains_and_delays(leak_db, delay, ana_db, cleo_db):
    microphones = scene(
        ("Ana", 0.5, "proposal"), ("Ben", 6, "agree"), silent=["Cleo"],
        leak_db=leak_db, leak_delay=delay,
    )  # fmt: skip
    microphones["Ana"] *= gain(ana_db)
    microphones["Cleo"] *= gain(cleo_db)
    assert spans(microphones) == {"Ana": about(0.5, "proposal"), "Ben": about(6, "agree")}


@pytest.mark.parametrize("ben_db", [0, -30])
def test_a_no_said_over_someone_else_survives(ben_db):
    microphones = scene(("Ana", 0.5, "proposal"), ("Ben", 3, "no"), leak_db=-15, leak_delay=0.05)
    microphones["Ben"] *= gain(ben_db)
    assert spans(microphones) == {"Ana": about(0.5, "proposal"), "Ben": about(3, "no")}


def test_the_echo_of_a_word_does_not_put_off_its_end():
    ringing = vowel(0.5) * gain(-45)
    (clip, _), *_ = closed_clips(
        {"Ana": np.concatenate([silence(1), vowel(1), ringing, silence(1)])}
    )
    assert clip.end == pytest.approx(2, abs=0.05)


def test_lost_packets_do_not_make_the_noise_that_follows_them_active():
    detector, random = VoiceDetector(), np.random.default_rng(0)
    hiss = list(random.normal(0, 0.03, (100, FRAME_SAMPLES)).astype(np.float32))
    assert not any(frame.active for frame in detector.measure([*hiss, None, None, *hiss]))


def test_sound_that_waits_as_long_as_it_may_gives_the_same_pauses_and_ends_as_soon():
    turns = ("Ana", 0.5, "proposal"), ("Ben", 3.5, "no"), ("Ben", 6, "yes"), ("Ana", 7, "disagree")
    microphones = scene(*turns, leak_db=-20, seconds=10)

    def heard(patience):
        listener, frames, told, bursts = Listener(), in_step(microphones), [], 0
        for name in microphones:
            listener.add(name)
        while burst := list(islice(frames, patience(listener))):
            clips = [clip for step in listener.hear_each(burst) for clip in step]
            stops = (clip for clip in clips if clip.stage in ("paused", "closed"))
            told += [(clip.stage, clip.start, clip.end, listener.time) for clip in stops]
            bursts += 1
        return told, bursts

    prompt, frames = heard(lambda _: 1)
    patient, bursts = heard(lambda listener: round(listener.spare_seconds / FRAME_SECONDS))
    # Under a louder voice, a frame may be judged afresh, and a pause be known a little late.
    assert {stop[:2] for stop in set(patient) ^ set(prompt)} <= {("paused", 3.48)}
    assert len(prompt) >= 2 * len(turns)
    assert bursts < frames / 4


def test_a_sentence_after_ten_silent_minutes_is_known_as_soon_and_is_no_longer():
    (early, known_early), (late, known_late) = (
        closed_clips(scene(("Ana", start, "disagree"), seconds=start + 3))[0] for start in (1, 600)
    )
    assert known_late - 600 == pytest.approx(known_early - 1, abs=0.1)
    assert len(late.samples) == pytest.approx(len(early.samples), abs=SAMPLE_RATE / 10)


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), people=st.integers(2, 5))
def test_open_laptops_give_each_line_once_and_to_nobody(seed, people):
    turns = ("P0", 0.5, "agree"), ("P1", 4, "disagree"), ("P0", 7, "no")
    voices = scene(*turns, silent=[f"P{n}" for n in range(2, people)])
    clips = [clip for clip, _ in closed_clips(across_a_table(voices, seed))]
    assert {clip.speaker for clip in clips} == {UNKNOWN_SPEAKER}
    assert all(after.start >= before.end for before, after in pairwise(clips))
    for _, start, name in turns:
        length = len(line(name)) / SAMPLE_RATE
        covered = sum(c.end - c.start for c in clips if start - 0.3 < c.start < start + length)
        assert covered == pytest.approx(length, abs=0.7)


@pytest.mark.parametrize("lines", list(combinations(["no", "thanks", "agree", "disagree"], 2)))
def test_two_people_who_answer_at_once_keep_their_own_voices(lines):
    turns = (
        ("Ana", 0.5, "disagree"),
        ("Ben", 3, "agree"),
        ("Ana", 7, lines[0]),
        ("Ben", 7, lines[1]),
    )
    clips = closed_clips(scene(*turns, seconds=11, leak_db=-15, leak_delay=0.02))
    assert {clip.speaker for clip, _ in clips if clip.start > 6.5} == {"Ana", "Ben"}


def test_backchannels_over_someones_talk_do_not_make_that_talk_nobodys():
    talk = [("Ana", start, "proposal") for start in (0.5, 7, 13.5, 20)]
    over = [("Ben", start + 1, "no") for _, start, _ in talk[:3]]
    microphones = scene(*talk, *over, seconds=26, leak_db=-20)
    microphones["Ben"] *= gain(3)
    assert {clip.speaker for clip, _ in closed_clips(microphones)} == {"Ana", "Ben"}


def test_leaving_closes_what_the_person_was_saying_and_leaves_the_others():
    listener = Listener()
    listener.add("Ana")
    listener.add("Ben")
    for frame in np.concatenate([silence(0.5), vowel(1)]).reshape(-1, FRAME_SAMPLES):
        listener.hear({"Ben": frame})
    assert listener.remove("Ana") == []
    assert listener.hear({}) == []
    assert [clip.stage for clip in listener.remove("Ben")] == ["closed"]


def test_someone_who_talks_on_under_a_louder_voice_is_heard_throughout():
    voices = scene(("Ana", 0.5, "proposal"), ("Ben", 2.5, "agree"))
    microphones = {
        "Ana": voices["Ana"] * gain(-14),
        "Ben": voices["Ben"] + voices["Ana"] * gain(-29),
    }
    heard, alone = (
        [edge for c, _ in closed_clips(each) if c.speaker == "Ana" for edge in (c.start, c.end)]
        for each in (microphones, {"Ana": microphones["Ana"]})
    )
    assert heard == pytest.approx(alone, abs=0.15)


@pytest.mark.parametrize(
    ("late", "decibels", "speakers"),
    [
        (0.2, -3, {UNKNOWN_SPEAKER}),
        (0.45, 0, {UNKNOWN_SPEAKER}),
        (0.35, -15, {"Ana"}),
        (1.2, -3, {"Ana"}),
    ],
)
def test_a_late_echo_is_not_heard_as_a_second_person(late, decibels, speakers):
    turns = ("Ana", 0.5, "proposal"), ("Ana", 7.5, "agree"), ("Ana", 12, "disagree")
    microphones = scene(*turns, silent=["Ben"], seconds=16, leak_db=decibels, leak_delay=late)
    clips = [clip for clip, _ in closed_clips(microphones)]
    assert {clip.speaker for clip in clips} == speakers
    assert all(after.start >= before.end for before, after in pairwise(clips))


def test_a_person_is_heard_over_the_echo_in_their_microphone():
    turns = ("Ana", 0.5, "proposal"), ("Ben", 4, "disagree")
    microphones = scene(*turns)
    microphones["Ben"] += gain(-15) * np.roll(microphones["Ana"], SAMPLE_RATE)
    start, end = spans(microphones)["Ben"]
    assert 3.5 < start < 4.3
    assert end > 4.8


@pytest.mark.parametrize("neighbours", [{"Ben": 0}, {"Ben": 0, "Cleo": -12}])
def test_whoever_drops_offline_is_heard_once_and_under_no_neighbours_name(neighbours):
    turns = ("Ana", 0.5, "proposal"), ("Ben", 6, "no"), ("Ana", 10, "agree"), ("Ben", 14, "thanks")
    microphones = scene(*turns, silent=neighbours, seconds=16, leak_db=-16)
    microphones |= {name: microphones[name] * gain(db) for name, db in neighbours.items()}
    microphones["Ana"] = microphones["Ana"][: 8 * SAMPLE_RATE]
    later = [clip for clip, _ in closed_clips(microphones) if clip.start > 8]
    assert {clip.speaker for clip in later[:-1]} == {UNKNOWN_SPEAKER}
    assert later[-1].speaker == "Ben"
    assert all(after.start >= before.end for before, after in pairwise(later))


@pytest.mark.parametrize("knock", [0, 0.2])
def test_a_recordings_first_words_get_their_owner_from_what_follows(knock):
    """A knock on Ana's microphone while Ben speaks is not taken for his leak."""
    turns = [
        (name, at + 8 * n, said)
        for n in (0, 1)
        for name, at, said in [("Ana", 0.5, "agree"), ("Ben", 4.5, "disagree")]
    ]
    microphones = scene(*turns, seconds=16, leak_db=-15, leak_delay=0.06, noise_db=-200)
    for second in 5, 13:
        burst = np.random.default_rng(second).normal(0, knock, 2 * FRAME_SAMPLES)
        microphones["Ana"][second * SAMPLE_RATE :][: len(burst)] += burst
    microphones["Ana"] *= gain(-18)
    first, _ = closed_clips(microphones, rehearsed=True)[0]
    assert (first.speaker, first.id) == ("Ana", "u1")
    assert first.start == pytest.approx(0.5, abs=0.3)
