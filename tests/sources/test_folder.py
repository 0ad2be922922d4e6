import numpy as np
import pytest
from scipy.io import wavfile
from scipy.signal import resample_poly

from hearhear.errors import UserError
from hearhear.sources.folder import find_people
from hearhear.sources.media import read_audio
from tests.scenes import line, write_folder
from tests.sources.files import write_media


def test_files_with_one_stem_are_one_person_and_strays_are_ignored(tmp_path):
    write_folder(tmp_path, {"Ana": line("yes"), "Zoe\u0308": line("no")})
    (tmp_path / "Ana.wav").rename(tmp_path / "Ana.WAV")
    write_media(tmp_path / "Ana.mp4", line("yes"), film=True)
    write_media(tmp_path / "Ben.mp4", line("yes"), film=True)
    for stray in "notes.txt", ".DS_Store", "._Ana.wav":
        (tmp_path / stray).write_text("stray")
    people = find_people(tmp_path)
    assert [(p.name, p.audio.path.suffix, p.video and p.video.path.name) for p in people] == [
        ("Ana", ".WAV", "Ana.mp4"),
        ("Ben", ".mp4", "Ben.mp4"),
        ("Zoë", ".wav", None),
    ]


def test_two_microphones_for_one_person_are_refused(tmp_path):
    write_folder(tmp_path, {"Ana": line("yes")})
    (tmp_path / "Ana.w64").write_bytes((tmp_path / "Ana.wav").read_bytes())
    with pytest.raises(UserError, match="both record Ana"):
        find_people(tmp_path)


def test_stereo_at_another_rate_gives_the_same_audio(tmp_path):
    wide = resample_poly(line("agree"), 441, 160)
    wavfile.write(tmp_path / "Ana.wav", 44100, np.stack([wide, wide], axis=1))
    samples = read_audio(tmp_path / "Ana.wav")[: len(line("agree"))]
    assert np.corrcoef(samples, line("agree"))[0, 1] > 0.99
