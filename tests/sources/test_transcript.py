import html
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.errors import UserError
from hearhear.events import UNKNOWN_SPEAKER
from hearhear.sources.recording import open_recording
from hearhear.sources.transcript import read_transcript
from tests.scenes import SHARED, needs_shared
from tests.sources.files import write_document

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
        pytest.param(CLEAN.replace("\n", "\n\n"), id="a blank line after each"),
        pytest.param(CLEAN.replace("5.000 -->", "5.000 ->"), id="short arrow"),
        pytest.param(CLEAN.replace(" --> ", " \u2014> "), id="autocorrected arrow"),
        *(
            pytest.param(CLEAN.replace("5.000 --> ", f"5.000 {arrow}"), id=f"{arrow} for an arrow")
            for arrow in ("> ", "to ", "==> ", "")
        ),
        pytest.param(
            CLEAN.replace("build\n<i>today</i>.</v>\n\n", "build\n\ntoday.\n"), id="blank"
        ),
        pytest.param(CLEAN.replace("4.500\n", "4.500 "), id="words beside the times"),
        pytest.param(CLEAN.replace(".500", ".5").replace(".000", ""), id="short fractions"),
        pytest.param(CLEAN.replace("<v Ana>", "\nAna: "), id="tags and colons"),
        *(
            pytest.param(CLEAN.encode(encoding), id=encoding)
            for encoding in ("cp1252", "utf-16", "utf-16-be")
        ),
    ],
)
def test_each_way_of_saving_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == SAID


@pytest.mark.parametrize(
    ("encoding", "speaker", "text"),
    [
        ("cp1250", "Łukasz", "Myślę, że powinniśmy przełożyć wydanie na piątek."),
        ("cp1251", "Ирина", "Я предлагаю перенести выпуск на пятницу."),
        ("cp1252", "Jürgen", "Ich würde die Veröffentlichung auf Freitag verschieben."),
        ("cp932", "佐藤", "リリースを金曜日に延期しましょう。"),
        ("cp949", "민수", "출시를 금요일로 미루는 것이 좋겠습니다."),
        ("gbk", "小王", "我建议把发布时间推迟到星期五。"),
    ],
)
def test_a_windows_code_page_is_read_in_its_own_letters(tmp_path, encoding, speaker, text):
    content = f"WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v {speaker}>{text}\n"
    assert read(tmp_path, content.encode(encoding)) == [(speaker, 1, 4, text)]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN.replace("00:00:06.090", "13:00:00.000"), "over 12 hours"),
        (bytes(range(32)) * 9, "not text"),
        (CLEAN.replace("00:00:05.000 -->", "O0:00:05.000 ->"), "line 7"),
        (CLEAN.replace("00:00:05.000 --> 00:00:06.090", "2"), "line 8"),
        (CLEAN.replace("00:00:05.000", "00:00:five"), "line 7"),
        (CLEAN.replace(" --> 00:00:06.090", ""), "line 7"),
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
    assert read_transcript(path).problems == ["cut.vtt is cut off, and was read that far."]


def test_words_before_the_first_time_are_reported_and_a_title_is_not(tmp_path):
    (path := tmp_path / "a.srt").write_text(f"Weekly call\n\n{SRT}", "utf-8")
    assert not read_transcript(path).problems
    path.write_text(f"Weekly call\n\nAna: Hello.\n\n{SRT}", "utf-8")
    assert "no time on line 3" in read_transcript(path).problems[0]


def said(tmp_path, *payloads):
    cues = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(payloads))
    return [f"{speaker}|{text}" for speaker, _, _, text in read(tmp_path, "".join(cues))]


@pytest.mark.parametrize(
    "cue",
    [
        "Ben: Yes I agree.\nCleo: No, I disagree.",
        "- Ben: Yes I\nagree.\n- Cleo: No, I disagree.",
        ">> BEN: Yes I agree.\n>> CLEO: No,\nI disagree.",
        "Ben: Yes I agree. Cleo: No, I disagree.",
        "- Ben: Yes I agree. - Cleo: No, I disagree.",
        "&gt;&gt; Ben: Yes I agree. &gt;&gt; Cleo: No, I disagree.",
        *(f"Ben: Yes I agree.{mark}Cleo: No, I disagree." for mark in ("<br>", "[br]", "\\N")),
        "- <v Ben>Yes I agree.</v>\n- <v Cleo>No, I disagree.</v>",
        "[Ben] Yes I agree.\n[Cleo]: No, I disagree.",
        "<v Ben>Yes I agree</v>.\n\ncleo: No, I disagree.",
    ],
)
def test_each_speaker_in_a_cue_gets_their_own_words(tmp_path, cue):
    assert said(tmp_path, "Cleo: Well?", cue, "Ben: Oh.") == [
        "Cleo|Well?",
        "Ben|Yes I agree.",
        "Cleo|No, I disagree.",
        "Ben|Oh.",
    ]


def test_someone_heard_only_in_a_shared_cue_is_a_speaker_and_a_label_is_not(tmp_path):
    cues = "Dr. Li: So.\nAction: call me.", "Ben: Here is\nthe plan: go.\nCleo: No.", "- Oh\n- Ah"
    assert said(tmp_path, *cues) == [
        "Dr. Li|So. Action: call me.",
        "Ben|Here is the plan: go.",
        "Cleo|No.",
        f"{UNKNOWN_SPEAKER}|Oh",
        f"{UNKNOWN_SPEAKER}|Ah",
    ]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["Ben: Yes. >> No."], ["Ben|Yes.", f"{UNKNOWN_SPEAKER}|No."]),
        (["Ben: Yes.\n- No."], ["Ben|Yes.", f"{UNKNOWN_SPEAKER}|No."]),
        (["Ben: No. Cleo: Yes."], ["Ben|No.", "Cleo|Yes."]),
        (['Ben: Say "go." Ana: No.'], ['Ben|Say "go."', "Ana|No."]),
        (["Ben: Plan B. Ana: No."], ["Ben|Plan B.", "Ana|No."]),
        (["BEN: Yes. CLEO: No."], ["BEN|Yes.", "CLEO|No."]),
        (["Ben: Yes. Jan van Dijk: No."], ["Ben|Yes.", "Jan van Dijk|No."]),
        (["Ben: Yes. Dr. O'Neil-Li: No."], ["Ben|Yes.", "Dr. O'Neil-Li|No."]),
        (["Ben: Yes. Speaker 3: No."], ["Ben|Yes.", "Speaker 3|No."]),
        (["Ben: I agree Ana: No"], ["Ben|I agree", "Ana|No"]),
        (["Ben: One for Ana: Why?"], ["Ben|One for Ana: Why?"]),
        (["Ben: はい。鈴木\uff1a反対。"], ["Ben|はい。", "鈴木|反対。"]),
        (["{\\i1}Ben: Yes.{\\i0}"], ["Ben|Yes."]),
        (["Ben: We have\n\n42", "Ana: Good."], ["Ben|We have 42", "Ana|Good."]),
        (["Ben: We could", "wait. Ana: No."], ["Ben|We could", "Ben|wait.", "Ana|No."]),
        (["Ben: So. Problem: A <b or c> d."], ["Ben|So. Problem: A <b or c> d."]),
        (["Ben: We should\n\nwait a bit"], ["Ben|We should wait a bit"]),
    ],
)
def test_nobody_gets_the_words_of_whoever_answers(tmp_path, cues, expected):
    assert said(tmp_path, "Ana: Well?", *cues) == ["Ana|Well?", *expected]


def test_a_name_written_in_several_ways_is_one_person(tmp_path):
    cues = "ANA LI: a", "ANA LI: b", "- Ana Li: c", "<v ana  li>d", "unknown speaker: e"
    assert said(tmp_path, *cues) == [*(f"Ana Li|{x}" for x in "abcd"), f"{UNKNOWN_SPEAKER}|e"]


def test_a_line_that_is_a_number_or_speaks_of_times_is_words(tmp_path):
    cues = "Ana: Lunch is\n12:30 -> 13:00", "Ben: We have\n42", "Ana: NOTE this\nNOTE that"
    assert said(tmp_path, *cues) == [
        "Ana|Lunch is 12:30 -> 13:00",
        "Ben|We have 42",
        "Ana|NOTE this NOTE that",
    ]


FORMS = {
    "meet.vtt": "WEBVTT\n\n00:00:00.000 --> 00:00:04.000\n(Ana Li (she/her))\nShall we\nship?\n-\n"
    " \n(Ben)\nYes.\n\n00:01:05.000 --> 00:01:08.000\n(Ben)\nToday.\n",
    "webex.vtt": 'WEBVTT\n\n1 "Ana Li (she/her)" (123)\n00:00:00.000 --> 00:00:04.000\nShall we '
    'ship?\n\n2 "Ben" (45)\n00:00:00.000 --> 00:00:04.000\nYes.\n\n3 "Ben" (45)\n'
    "00:01:05.000 --> 00:01:08.000\nToday.\n",
    "captions.sbv": "0:00:00.000,0:00:04.000\nAna Li (she/her): Shall we ship?\nBen: Yes.\n\n"
    "0:01:05.000,0:01:08.000\nBen: Today.\n",
    "meeting_saved_closed_caption.txt": "[Ana Li (she/her)] 23:59:30\nShall we ship?\n\n"
    "[Ben] 23:59:30\nYes.\n\n[Ben] 00:00:35\nToday.\n",
    "joined.srt": "00:00,000 --> 00:04,000\n(Ana Li (she/her)) Shall we ship?\n\n"
    "00:00,000 --> 00:04,000\n(Ben) Yes.\n\n01:05,000 --> 01:08,000\n(Ben) Today.\n",
    "twelve hours.txt": "[Ana Li (she/her)] 12:59:30\nShall we ship?\n"
    "[Ben]  12:59:30 Yes.\n[Ben] 1:00:35 PM\nToday.\n",
    "pasted.txt": "Ana Li (she/her) 0:00\nShall we ship?\nBen 0:00\nYes.\nBen (1:05):\nToday.\n",
    "brackets.txt": "[00:00] Ana Li (she/her): Shall we ship?\n[00:00] Ben: Yes.\n"
    "[01:05] Ben: Today.\n",
    "older.docx": [
        "0:0:0.0 --> 0:0:4.0\nAna Li (she/her)\nShall we ship?",
        *("0:0:0.0 --> 0:0:4.0", "Ben", "Yes."),
        "0:1:5.0 --> 0:1:8.0\nBen\nToday.",
    ],
    "newer.docx": [
        *("Launch-20260115_100000-Meeting Recording", "January 15, 2026, 10:00AM", "1m 8s"),
        "\nBen started transcription",
        "\nAna Li (she/her)   0:00\nShall we\nship?",
        *("\nBen   0:00\nYes.", "Ben   1:05", "Today.", "\nBen stopped transcription"),
    ],
}


@pytest.mark.parametrize("name", FORMS)
def test_each_tool_gives_the_same_talk_alone_or_in_a_folder(tmp_path, name):
    path, content = tmp_path / name, FORMS[name]
    path.write_text(content) if isinstance(content, str) else write_document(path, *content)
    write_document(tmp_path / "agenda.docx", "Welcome\t10:00", "Budget\t10:15")
    (tmp_path / "notes.txt").write_text("Remember the keys.")
    for given_path in path, tmp_path:
        with open_recording(given_path) as recording:
            assert not recording.notes
            assert all(0 < turn.end - turn.start <= 4 for turn in recording.turns)
            assert [(turn.speaker, turn.start, turn.text) for turn in recording.turns] == [
                ("Ana Li (she/her)", 0, "Shall we ship?"),
                ("Ben", 0, "Yes."),
                ("Ben", 65, "Today."),
            ]


def test_a_sentence_that_ends_in_a_time_is_no_speaker(tmp_path):
    path = write_document(tmp_path / "a.docx", "Ana  0:03", "When?", "Ben  0:09", "Say at  10:30")
    assert [turn.text for turn in read_transcript(path).turns] == ["When?", "Say at 10:30"]


def test_a_document_with_no_times_or_a_damaged_one_is_refused_as_that(tmp_path):
    path = write_document(tmp_path / "Transcript.docx", "Attendees", "00:00:00", "Ana: Hello.")
    with pytest.raises(UserError, match="says when each turn was spoken"):
        read_transcript(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(UserError, match="damaged, or is not a Word document"):
        read_transcript(path)


ROWS = ["we need a venue", "the school is free", "yes", "yes", "then book it"]


@pytest.mark.parametrize("rows", [2, 3])
def test_captions_that_scroll_give_each_line_once(tmp_path, rows):
    cues = ["\n".join(ROWS[max(end - rows, 0) : end]) for end in range(1, 6)]
    assert said(tmp_path, *cues) == [f"{UNKNOWN_SPEAKER}|{row}" for row in ROWS]


def test_captions_that_scroll_with_timed_words_keep_their_first_times(tmp_path):
    cues = "".join(
        f"00:{2 * n:02}.000 --> 00:{2 * n + 1:02}.990\n{above}\n"
        f"{row.replace(' ', f'<00:00:{2 * n:02}.500><c> ', 1)}</c>\n\n"
        f"00:{2 * n + 1:02}.990 --> 00:{2 * n + 2:02}.000\n{row}\n \n\n"
        for n, (above, row) in enumerate(zip([" ", *ROWS], ROWS, strict=False))
    )
    assert [line[1::2] for line in read(tmp_path, cues)] == list(
        zip(range(0, 9, 2), ROWS, strict=True)
    )


def test_captions_that_scroll_after_pauses_or_by_words_give_each_word_once(tmp_path):
    cues = "".join(
        f"00:{5 * n:02}.000 --> 00:{5 * n + 2:02}.000\n{above}\n{row}\n\n"
        for n, (above, row) in enumerate(zip([" ", *ROWS], ROWS, strict=False))
    )
    assert [text for *_, text in read(tmp_path, cues)] == ROWS
    sliding = "<v Ana>we should ship the", "should ship the new one", "the new one on Monday"
    assert said(tmp_path, *sliding) == ["Ana|we should ship the", "Ana|new one", "Ana|on Monday"]


def test_captions_that_grow_give_their_last_form_and_a_repeated_word_stays(tmp_path):
    growing = "Ana: we", "Ana: we should", "Ana: we should go", "Ben: no", "Ben: no way"
    assert said(tmp_path, *growing) == ["Ana|we should go", "Ben|no way"]
    assert said(tmp_path, *["Ana: No."] * 3) == ["Ana|No."] * 3


@needs_shared
@pytest.mark.parametrize("name", ["zoom-calls.zip", "school-board.zip"])
def test_each_cue_of_a_real_transcript_is_one_utterance(tmp_path, name):
    with zipfile.ZipFile(SHARED / name) as archive:
        for member in [each for each in archive.namelist() if each.endswith(".vtt")][::40]:
            content = archive.read(member).decode()
            cues = re.findall(r"-->.*\n(?:<v )?(.*?)(?:>|: )(.*?)(?:</v>)?\r?\n", content)
            expected = [(speaker, " ".join(html.unescape(text).split())) for speaker, text in cues]
            assert [line[::3] for line in read(tmp_path, content)] == expected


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


def test_a_speaker_who_only_cuts_in_is_found_and_none_takes_the_facilitators_role(tmp_path):
    (path := tmp_path / "talk.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:02.000\nFacilitator: Shall we? Reason: it is time.\n\n"
        "00:03.000 --> 00:05.000\nBen: Yes I agree. Cleo: No, I disagree.\n"
    )
    assert [(turn.speaker, turn.text) for turn in read_transcript(path).turns] == [
        ("Facilitator (speaker)", "Shall we? Reason: it is time."),
        ("Ben", "Yes I agree."),
        ("Cleo", "No, I disagree."),
    ]
