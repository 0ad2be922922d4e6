"""Every second of a file's sound is at its true time, or is named in a note."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from hearhear.errors import UserError
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.losses import LossNotes
from hearhear.sources.media import audio_frames, read_audio
from hearhear.sources.recording import open_recording
from hearhear.sources.timing import Loss
from tests.scenes import line
from tests.sources.files import retimed, write_media

SECONDS, BEEP = 16, 14
TIME = np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
HISS = 0.003 * np.random.default_rng(0).standard_normal(len(TIME))
SOUND = (HISS + 0.5 * np.sin(2800 * TIME) * (np.floor(TIME) == BEEP)).astype(np.float32)
BARE = {"write_xing": "0", "id3v2_version": "0"}
BROWSER = {"live": "1"}
FRAGMENTS = {"movflags": "empty_moov", "frag_duration": "1000000"}
FORMS = {
    **dict.fromkeys(["a.mp3", "a.mp2", "a.aac", "a.flac", "a.opus", "a.webm", "a.ts", "a.wav"]),
    "a.m4a": {"movflags": "faststart"},
    "bare.mp3": BARE,
    "browser.webm": BROWSER,
    "fragments.mp4": FRAGMENTS,
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return {name: write_media(folder / name, SOUND, options=how) for name, how in FORMS.items()}


def heard(path):
    """When the beep starts, if it does, and what was lost."""
    losses = []
    frames = np.array(list(audio_frames(path, 160, lambda _, loss: losses.append(loss))))
    is_beep = np.convolve(np.abs(frames).max(axis=1) > 0.3, np.ones(90), "valid") == 90
    return pytest.approx(is_beep.argmax() / 100, abs=0.2) if is_beep.any() else None, losses


def changed(path, folder, change):
    (copy := folder / path.name).write_bytes(change(path.read_bytes()))
    return copy


@pytest.mark.parametrize("name", FORMS)
def test_a_whole_file_has_no_loss_and_half_of_one_is_cut_off(files, tmp_path, name):
    assert heard(files[name]) == (BEEP, [])
    _, [loss] = heard(changed(files[name], tmp_path, lambda whole: whole[: len(whole) // 2 + 9]))
    assert (loss.start, loss.end) == (pytest.approx(8, abs=3.1), None)


@pytest.mark.parametrize("fill", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
@pytest.mark.parametrize("name", sorted(FORMS.keys() - {"a.wav", "fragments.mp4"}))
def test_damage_is_named_and_moves_nothing_after_it(files, tmp_path, name, fill):
    def damage(whole):
        eighth = len(whole) // 8
        return whole[: 3 * eighth] + fill(eighth) + whole[4 * eighth :]

    beep, losses = heard(changed(files[name], tmp_path, damage))
    assert beep == BEEP
    assert 4.5 < losses[0].start < 7 < losses[-1].end < 10.5


@pytest.mark.parametrize(
    ("start", "end", "fill", "is_damage"),
    [
        (200_000, 260_000, np.random.default_rng(0).bytes, True),
        (400 * 512, 500 * 512, bytes, True),
        (420_000, 460_000, bytes, True),  # into the beep
        (200_000, 260_000, bytes, False),  # as a mute would leave it
    ],
)
def test_overwritten_samples_of_a_wav_are_named(tmp_path, start, end, fill, is_damage):
    wavfile.write(path := tmp_path / "a.wav", SAMPLE_RATE, (SOUND * 32767).astype(np.int16))
    changed(path, tmp_path, lambda whole: whole[:start] + fill(end - start) + whole[end:])
    losses = heard(path)[1]
    assert bool(losses) == is_damage
    if is_damage:
        expected = [byte / 2 / SAMPLE_RATE for byte in (start, end)]
        assert [losses[0].start, losses[-1].end] == pytest.approx(expected, abs=0.15)


def test_a_cut_shows_in_an_mp3_with_no_header_and_frames_of_many_sizes(files, tmp_path):
    slower = write_media(tmp_path / "slower.mp3", SOUND[:32_000], bit_rate=8000, options=BARE)
    faster = write_media(tmp_path / "faster.mp3", SOUND[:32_000], bit_rate=64_000, options=BARE)
    whole = slower.read_bytes() + faster.read_bytes() + files["bare.mp3"].read_bytes()
    (path := tmp_path / "a.mp3").write_bytes(whole)
    assert not heard(path)[1]
    path.write_bytes(whole[:-9])
    assert [loss.end for loss in heard(path)[1]] == [None]


def test_an_mp3_with_bytes_missing_is_timed_by_its_header(files, tmp_path):
    path = changed(files["a.mp3"], tmp_path, lambda whole: whole[:10_001] + whole[20_000:])
    beep, [loss] = heard(path)
    assert (beep, loss.is_estimated) == (BEEP, False)


def test_sound_after_a_fragment_that_cannot_be_found_is_named(files, tmp_path):
    def damage(whole):
        at = whole.index(b"moof", len(whole) // 2) - 4
        return whole[:at] + bytes(100) + whole[at + 100 :]

    assert heard(changed(files["fragments.mp4"], tmp_path, damage))[1][0].end is None


@pytest.mark.parametrize("name", ["a.mp3", "bare.mp3", "a.aac", "a.ts"])
def test_files_that_were_joined_follow_one_another(files, tmp_path, name):
    path = changed(files[name], tmp_path, lambda whole: whole * 2)
    assert len(read_audio(path)) / SAMPLE_RATE == pytest.approx(2 * SECONDS, abs=0.4)
    assert heard(path)[1] == []


@pytest.mark.parametrize("stated", [0, 2 * SAMPLE_RATE, 0xFFFF_FFFF])
def test_a_wav_is_read_to_its_end_whatever_its_header_says(files, tmp_path, stated):
    def misstate(whole):
        at = whole.index(b"data") + 4
        return whole[:at] + stated.to_bytes(4, "little") + whole[at + 4 :]

    assert heard(changed(files["a.wav"], tmp_path, misstate)) == (BEEP, [])


def test_a_wavs_closing_tags_are_not_sound(files, tmp_path):
    tags = b"LIST" + (4000).to_bytes(4, "little") + b"x" * 4000
    path = changed(files["a.wav"], tmp_path, lambda whole: whole + tags)
    assert len(read_audio(path)) == len(SOUND)


def test_a_mute_that_sent_no_packets_is_silence_and_no_loss(files, tmp_path):
    path = retimed(files["a.webm"], tmp_path / "a.mka", lambda t: None if 3 < t < 9 else t)
    assert heard(path) == (BEEP, [])


def test_sound_follows_timestamps_that_drift_from_its_sample_rate(tmp_path):
    long = write_media(tmp_path / "long.webm", np.concatenate([SOUND / 9] * 2 + [SOUND]))
    for rate in 0.992, 1.008:
        path = retimed(long, tmp_path / "a.mka", lambda t, rate=rate: t * rate)
        assert heard(path) == ((2 * SECONDS + BEEP) * rate, [])


def test_one_wrong_timestamp_moves_nothing(files, tmp_path):
    def misdate(whole):
        at = whole.index(b"\xe7\x82", whole.index(b"\x1f\x43\xb6\x75", len(whole) // 4)) + 2
        return whole[:at] + b"\xf0" + whole[at + 1 :]

    assert heard(changed(files["browser.webm"], tmp_path, misdate)) == (BEEP, [])


@pytest.mark.parametrize(("name", "size"), [("browser.webm", 110), ("a.mp3", 0), ("a.wav", 78)])
def test_an_empty_file_is_refused_as_that(files, tmp_path, name, size):
    path = changed(files[name], tmp_path, lambda whole: whole[:size])
    with pytest.raises(UserError, match="holds no sound"), open_recording(path):
        pass


@pytest.mark.parametrize("gains", [(1, -1), (1, -0.8), (0, 1, -1), (1, 1, -1, -1)])
def test_channels_of_opposite_polarity_do_not_cancel(tmp_path, gains):
    voice = line("agree")
    wavfile.write(tmp_path / "a.wav", SAMPLE_RATE, np.outer(voice, np.float32(gains)))
    expected = np.abs(voice) * np.abs(gains).mean()
    np.testing.assert_allclose(np.abs(read_audio(tmp_path / "a.wav")), expected, atol=1e-4)


def test_one_note_names_every_damaged_stretch():
    notes, path = LossNotes("Ana"), Path("Ana.mp3")
    for loss in Loss(17, 19), Loss(19.2, 23), Loss(600, 662):
        [note] = notes.add(path, loss)
    assert "Ana is damaged from 17 s to 23 s, from 10 min 0 s to 11 min 2 s," in note.message
    [cut] = notes.add(path, Loss(700))
    assert cut.id != note.id
