"""However a meeting's files are laid out, each is read or is named in a note."""

import zipfile

import numpy as np
import pytest

from hearhear.errors import UserError
from hearhear.signals import SAMPLE_RATE
from hearhear.sources.media import read_audio, video_frames
from hearhear.sources.recording import NO_SPEAKERS, open_recording
from tests.scenes import AGREEMENT, SHARED, across_a_table, line, needs_shared, scene, write_folder
from tests.sources.files import write_media
from tests.sources.test_recording import ANA, BEN, VTT, channels, names, opened

CLOUD = "GMT20260115-100000_Recording"
TEAMS = "Plan-20260115_100000-Meeting Recording"


def beep(second, seconds=3):
    time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    return np.float32(0.4 * np.sin(2800 * time) * (np.floor(time) == second))


def loud(track):
    """The seconds in which it has sound."""
    halves = np.abs(read_audio(track))[SAMPLE_RATE // 2 :]
    return [
        n
        for n, at in enumerate(range(0, len(halves) - 99, SAMPLE_RATE))
        if halves[at : at + 99].max() > 0.1
    ]


def heard(path, *arguments):
    return {person.name: loud(person.audio) for person in opened(path, *arguments).people}


def write(folder, files):
    for name, second in files.items():
        write_media(folder / name, beep(second), film=name.endswith(".mp4"))
    return folder


def test_all_the_tracks_of_a_mix_are_heard(tmp_path):
    path = write_media(tmp_path / "Ana.m4a", beep(0), beep(2))
    assert heard(path, "mix") == {"Ana": [0, 2]}
    assert heard(write(tmp_path, {"Ben.wav": 1})) == {"Ana": [0, 2], "Ben": [1]}


@pytest.mark.parametrize("ending", ["m4a", "mka"])
def test_a_track_that_mixes_or_copies_the_others_is_nobody(tmp_path, ending):
    path = write_media(tmp_path / f"a.{ending}", (ANA + BEN) / 2, ANA, BEN, BEN)
    assert names(path) == ["Track 2", "Track 3"]


def test_a_channel_or_a_file_that_mixes_the_others_is_nobody(tmp_path):
    assert names(channels(tmp_path / "a.wav", ANA, BEN, ANA + BEN)) == ["Channel 1", "Channel 2"]
    folder = write_folder(tmp_path / "call", {"all": ANA + BEN, "Ana": ANA, "Ben": BEN})
    assert (names(folder), opened(folder).room.audio.path.name) == (["Ana", "Ben"], "all.wav")
    assert len(names(folder, "people")) == 3


@pytest.mark.parametrize(
    "microphones",
    [
        pytest.param(scene(*AGREEMENT, silent=["Cleo"], leak_db=-15), id="only a leak"),
        pytest.param(across_a_table(scene(*AGREEMENT, silent=["Cleo"])), id="open laptops"),
        pytest.param(
            {"Ana": ANA, "Ben": BEN, "Cleo": ANA + BEN + scene(("Cleo", 8.8, "no"))["Cleo"]},
            id="one word of her own",
        ),
    ],
)
def test_someone_who_mostly_hears_the_others_is_still_a_person(tmp_path, microphones):
    assert names(write_folder(tmp_path, microphones)) == ["Ana", "Ben", "Cleo"]


@needs_shared
def test_a_real_headset_full_of_crosstalk_is_still_a_person():
    assert len(names(SHARED / "headsets" / "ES2004a")) == 4


def test_jitsis_new_track_after_a_mute_is_the_same_person(tmp_path):
    tags = [{"endpoint_id": id} for id in ("a1", "b2", "a1")]
    path = write_media(tmp_path / "recording.mka", beep(0), beep(1), beep(2), tags=tags)
    assert heard(path) == {"a1": [0, 2], "b2": [1]}


def test_zooms_numbered_files_are_people_when_downloaded_again(tmp_path):
    write(tmp_path, {f"{CLOUD}_separate1 (1).m4a": 0, f"{CLOUD}_separate2(1).m4a": 2})
    assert heard(tmp_path) == {"Participant 1": [0], "Participant 2": [2]}


def test_one_numbered_file_does_not_stand_for_everyone(tmp_path):
    write(tmp_path, {f"{CLOUD}_separate1.m4a": 0, f"{CLOUD}.m4a": 1})
    assert heard(tmp_path) == {"Everyone": [1]}


@pytest.mark.parametrize(("second", "notes"), [(0, 0), (2, 1)])
def test_a_recording_named_like_another_view_is_noted_if_it_differs(tmp_path, second, notes):
    write(tmp_path, {f"{CLOUD}_640x360.mp4": 0, f"{CLOUD}.m4a": second})
    assert sum("differs" in note.message for note in opened(tmp_path).notes) == notes


def test_a_mix_that_its_encoder_delayed_is_nobody(tmp_path):
    late = np.roll(ANA + BEN, 500)
    assert names(write_media(tmp_path / "a.mkv", ANA, late, BEN)) == ["Track 1", "Track 3"]


def test_zooms_numbered_files_are_people_unless_a_transcript_names_them(tmp_path):
    write(tmp_path, {f"{CLOUD}_separate1.m4a": 0, f"{CLOUD}_separate2.m4a": 2})
    people = {"Participant 1": [0], "Participant 2": [2]}
    assert heard(tmp_path) == people
    (transcript := tmp_path / f"{CLOUD}.transcript.vtt").write_text(VTT)
    assert (loud(opened(tmp_path).room.audio), len(opened(tmp_path).turns)) == ([0, 2], 2)
    transcript.unlink()
    write(tmp_path, {f"{CLOUD}_640x360.mp4": 1})
    assert (heard(tmp_path), opened(tmp_path).notes) == (people, [])
    assert opened(tmp_path).room.video


@pytest.mark.parametrize(
    ("first", "second", "start"),
    [
        ("zoom_2.mp4", "zoom_10.mp4", 3),
        ("video1234567890.mp4", "video2234567890.mp4", 3),
        ("Everyone part 1.mp4", "Everyone part 2.mp4", 3),
        ("Board (1 of 2).mp4", "Board (2 of 2).mp4", 3),
        ("Recording.mp4", "Recording 1.mp4", 3),
        ("Recording 2.mp4", "Recording 10.mp4", 3),
        (f"{TEAMS}.mp4", f"{TEAMS} 1.mp4", 3),
        (f"{TEAMS}.mp4", "Plan-20260115_100009-Meeting Recording.mp4", 9),
        ("BoardPart1.mp4", "BoardPart2.mp4", 3),
        ("Part 1 - Board.mp4", "Part 2 - Board.mp4", 3),
        ("2026-01-15 10-00-58.mp4", "2026-01-15 10-01-05.mp4", 7),
        ("Plan (2026-01-15 10_00 GMT+1).mp4", "Plan (2026-01-15 10_01 GMT+1).mp4", 60),
        (f"{CLOUD}_640x360.mp4", "GMT20260115-100010_Recording_640x360.mp4", 10),
        ("room_2026-01-15-10-00-58.mp4", "room_2026-01-15-10-01-05.mp4", 7),
    ],
)
def test_every_part_of_a_recording_is_heard_and_seen_in_its_turn(tmp_path, first, second, start):
    recording = opened(write(tmp_path, {first: 0, second: 1}))
    [everyone] = recording.people
    assert (loud(everyone.audio), recording.notes) == ([0, start + 1], [NO_SPEAKERS])
    times = [at for at, _ in video_frames(everyone.video)]
    assert (times[30], recording.seconds) == pytest.approx((start, start + 3), abs=0.15)
    assert len(recording.files) == 2


@pytest.mark.parametrize("name", ["Recording", TEAMS])
def test_a_second_teams_recording_is_no_person_and_displaces_no_transcript(tmp_path, name):
    assert names(write(tmp_path, {f"{name}.mp4": 0, f"{name} 1.mp4": 1})) == ["Everyone"]
    for stem in name, f"{name} 1":
        (tmp_path / f"{stem}.vtt").write_text(VTT)
    recording = opened(tmp_path)
    assert (len(recording.turns), recording.notes) == (4, [])


@pytest.mark.parametrize("name", ["Recording", TEAMS])
def test_a_teams_recording_that_was_saved_twice_goes_with_the_only_transcript(tmp_path, name):
    (write(tmp_path, {f"{name} 1.mp4": 1}) / f"{name}.vtt").write_text(VTT)
    recording = opened(tmp_path)
    assert (len(recording.turns), loud(recording.room.audio), recording.notes) == (2, [1], [])


@pytest.mark.parametrize("mixes", [{}, {"audio1234567890.m4a": 0, "audio2234567890.m4a": 0}])
def test_zooms_people_are_followed_through_its_parts(tmp_path, mixes):
    own = {"Ana11234567890": 0, "Ben21234567890": 1, "Ben12234567890": 0, "Cleo22234567890": 2}
    write(tmp_path, mixes | {f"Audio Record/audio{name}.m4a": at for name, at in own.items()})
    assert heard(tmp_path) == {"Ana": [0], "Ben": [1, 3], "Cleo": [5]}


def test_transcripts_in_parts_are_joined_and_a_part_without_one_is_named(tmp_path):
    for stamp in "100000", "100100":
        (tmp_path / f"GMT20260115-{stamp}_Recording.transcript.vtt").write_text(VTT)
    assert [turn.start for turn in opened(tmp_path).turns] == [0.5, 6, 60.5, 66]
    [note] = opened(write(tmp_path, {"GMT20260115-100200_Recording.m4a": 0})).notes
    assert "100200_Recording.m4a was not analysed" in note.message
    with pytest.raises(UserError, match="one meeting at a time"):
        opened(write(tmp_path, {"GMT20260116-100000_Recording.m4a": 0}))


@pytest.mark.parametrize("is_zipped", [False, True])
def test_recordings_dropped_with_a_transcript_are_kept(tmp_path, is_zipped):
    folder = write_folder(tmp_path / "call", {"Ana": line("yes"), "Ben": line("no")})
    (tmp_path / "words.vtt").write_text(VTT)
    if is_zipped:
        with zipfile.ZipFile(tmp_path / "call.zip", "w") as archive:
            for file in folder.iterdir():
                archive.write(file, file.name)
                file.unlink()
    [note] = opened(tmp_path).notes
    assert (names(tmp_path), note.message[:26]) == (["Ana", "Ben"], "words.vtt was not analysed")


def test_a_mix_in_a_folder_plays_with_the_transcript_outside_it(tmp_path):
    (write(tmp_path, {"call/video1234567890.mp4": 1}) / "words.vtt").write_text(VTT)
    recording = opened(tmp_path)
    assert (len(recording.turns), loud(recording.room.audio), recording.notes) == (2, [1], [])


def test_recordings_in_another_folder_are_named(tmp_path):
    write(tmp_path, {"monday/Ana.wav": 0, "friday/Ana.wav": 0})
    with pytest.raises(UserError, match=r"friday and .*monday both hold recordings"):
        opened(tmp_path)
    write(tmp_path, {"Ana.wav": 0, "Ben.wav": 1})
    assert [note.message.split()[0] for note in opened(tmp_path).notes] == ["friday", "monday"]


@pytest.mark.parametrize("name", ["Ben.wav.crdownload", "Ben"])
def test_a_recording_that_is_half_downloaded_or_misnamed_is_named(tmp_path, name):
    write_media(tmp_path / "Ana.wav", line("agree"))
    (tmp_path / name).write_bytes((tmp_path / "Ana.wav").read_bytes()[:99])
    with open_recording(tmp_path) as recording:
        assert recording.notes[0].message.startswith(f"{name} was not analysed")
