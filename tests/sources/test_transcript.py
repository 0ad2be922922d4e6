import pytest

from hearhear.errors import UserError
from hearhear.sources.transcript import read_transcript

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
    return [(s.speaker, s.start, round(s.end, 3), s.text) for s in read_transcript(path)]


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
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n", "does not say who speaks"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.replace("00:00:05.000", "00:00:five"), "line 7"),
        (CLEAN.replace("00:00:06.090", "00:00:02.000"), "line 7"),
        ("WEBVTT\n", "holds no cues"),
    ],
)
def test_a_faulty_transcript_is_refused_with_its_cause(tmp_path, content, complaint):
    with pytest.raises(UserError, match=f"meeting.vtt.*{complaint}"):
        read(tmp_path, content)
