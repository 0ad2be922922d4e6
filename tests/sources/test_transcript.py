import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.errors import UserError
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.sources.transcript import read_transcript
from tests.scenes import SHARED, needs_shared

CLEAN = """WEBVTT

00:00:01.000 --> 00:00:04.500
<v Zoë Li>Ship R&amp;D's build
<i>today</i>.</v>

00:00:05.000 --> 00:00:06.090
<v.loud Ben>No.</v> <v Ana>Yes.
"""
SAID = [
    ("Zoë Li", 1, 4.5, "Ship R&D's build today."),
    ("Ben", 5, 6.09, "No."),
    ("Ana", 5, 6.09, "Yes."),
]


def read(tmp_path, content):
    path = tmp_path / "meeting.vtt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(s.speaker, s.start, round(s.end, 3), s.text) for s in read_transcript(path).turns]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param("\ufeff" + CLEAN.replace("\n", "\r\n"), id="windows"),
        pytest.param(CLEAN.replace("00:00:0", "0:0:").replace(".090", ".90"), id="unpadded"),
        pytest.param(CLEAN.replace("00:00:", "00:"), id="no hours"),
        pytest.param(CLEAN.replace("\n\n", "\n\nNOTE a remark\n\n7f3a/12-0\n"), id="ids and notes"),
        pytest.param(CLEAN.replace("\n\n", "\n \n").rstrip(), id="spaces on blank lines"),
        pytest.param(CLEAN.replace("\n\n00:00:05", "\n00:00:05"), id="no blank line"),
    ],
)
def test_each_way_of_saving_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == SAID


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN.replace("00:00:06.090", "13:00:00.000"), "over 12 hours"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.replace("00:00:05.000", "00:00:five"), "line 7"),
        (CLEAN.replace("00:00:06.090", "00:00:02.000"), "line 7"),
        pytest.param(CLEAN.replace("Ben", "Ben" * 27), "name of over 80", id="long name"),
        pytest.param(
            CLEAN.replace("No.", "No. " * 5001), "20,000 characters at 5 s", id="long cue"
        ),
        ("WEBVTT\n", "holds no cues"),
    ],
)
def test_a_faulty_transcript_is_refused_with_its_cause(tmp_path, content, complaint):
    with pytest.raises(UserError, match=f"meeting.vtt.*{complaint}"):
        read(tmp_path, content)


ZOOM = """WEBVTT

1
00:00:01.000 --> 00:00:04.500
Zoë van der Berg (she/her): Here is the plan: ship at 10:30.

2
00:00:05.000 --> 00:00:06.000
田中\uff1aはい

3
00:00:07.000 --> 00:00:08.000
What I wanted to say is: 1 < 2 and 3 > 2.
"""
SRT = ZOOM.removeprefix("WEBVTT\n\n").replace(".000", ",000").replace(".500", ",500")


@pytest.mark.parametrize(
    "content", [ZOOM, SRT, SRT.replace("\n\n", "\n"), SRT.replace("Zoë", "{\\an8}Zoë")]
)
def test_a_name_before_a_colon_is_the_speaker_and_other_colons_are_words(tmp_path, content):
    assert read(tmp_path, content) == [
        ("Zoë van der Berg (she/her)", 1, 4.5, "Here is the plan: ship at 10:30."),
        ("田中", 5, 6, "はい"),
        (UNKNOWN_SPEAKER, 7, 8, "What I wanted to say is: 1 < 2 and 3 > 2."),
    ]


def test_a_stray_colon_makes_no_speaker(tmp_path):
    cues = [
        f"00:0{n}.000 --> 00:0{n}.500\n{text}\n" for n, text in enumerate(["Note: a", "b", "c"])
    ]
    assert read(tmp_path, "\n".join(cues))[0][::3] == (UNKNOWN_SPEAKER, "Note: a")


@given(st.integers(ZOOM.encode().index(b"\n\n2"), len(ZOOM.encode())))
def test_a_transcript_cut_at_any_byte_keeps_its_whole_cues(tmp_path_factory, length):
    assert read(tmp_path_factory.mktemp("cut"), ZOOM.encode()[:length])[0][1:3] == (1, 4.5)


def test_a_cut_in_a_timing_is_reported(tmp_path):
    (path := tmp_path / "cut.vtt").write_text(CLEAN[: CLEAN.index("06.090")], "utf-8")
    assert read_transcript(path).is_cut_off


@needs_shared
def test_no_cue_of_the_web_platform_tests_is_silently_lost():
    """A file whose timings are faulty on purpose may be refused, with the line."""
    folder, read_files = SHARED / "webvtt-wpt", 0
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        try:
            turns = read_transcript(folder / "file-parsing" / name).turns
        except UserError as error:
            assert not expected["count"] or ", line " in str(error), name  # noqa: PT017
            continue
        read_files += 1
        assert len(turns) >= (expected["count"] or 0), name
    assert read_files >= 22
