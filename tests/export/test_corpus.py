import json
import zipfile
from collections import Counter

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

from hearhear.corpus_layout import Media, Meeting, Person, Utterance, Word, read_corpus
from hearhear.errors import UserError
from hearhear_export.corpus import ami, circa, elan, icsi
from hearhear_export.corpus.calls import convert_calls
from hearhear_export.corpus.cuts import at_pauses
from hearhear_export.corpus.media import recording
from hearhear_export.corpus.mishearing import misheard
from hearhear_export.corpus.spelling import spelt
from hearhear_export.corpus.written import written_meeting, written_meetings
from tests.export.japanese import write_elan
from tests.scenes import SHARED, needs_shared

AMI = SHARED / "ami_public_manual_1.6.2.zip"
SMALLEST = {
    "id": "m",
    "source": "test",
    "group": "g",
    "split": "train",
    "language": "en",
    "people": [{"name": "Ana"}],
    "utterances": [{"speaker": "Ana", "start": 0, "end": 1, "text": "Hello."}],
}


@needs_shared
def test_ami_gives_the_known_pairs_and_finds_its_media(tmp_path):
    for name in "ES2004a.Headset-0.wav", "ES2004a.Closeup1.avi":
        (tmp_path / name).touch()
    meetings = {meeting.id: meeting for meeting in ami.convert(AMI, media=tmp_path)}
    splits = Counter(each.split for each in meetings.values() for _ in each.responses)
    assert splits == {"train": 2395, "dev": 662, "test": 478}
    assert sum(bool(each.gazes) for each in meetings.values()) == 14
    assert sum(bool(look.target) for each in meetings.values() for look in each.gazes) == 16_205
    people = meetings["ES2004a"].people
    assert [person.name for person in people if person.audio] == ["A"]
    assert sum(bool(person.video) for person in people) == 1


@needs_shared
def test_icsi_loses_its_end_marks_and_keeps_its_summaries_out_of_training():
    meeting = next(icsi.convert(SHARED / "icsi.zip"))
    assert not any(said.text.endswith((".", "?", "==")) for said in meeting.utterances)
    assert {pair.label for pair in meeting.responses} == {"support", "oppose", "neutral"}
    assert any(said.important for said in meeting.utterances)
    assert not meeting.train_on_votes


@pytest.mark.parametrize(
    ("convert", "files", "named"),
    [
        (ami.convert, {"other/file": ""}, "no folder words"),
        (ami.convert, {"words/a.xml": ""}, "meetings.xml.*missing"),
        (ami.convert, {"words/a.xml": "", "corpusResources/meetings.xml": "<a"}, "meetings.xml"),
        (icsi.convert, {"icsi_mrda/dadb/B.dadb": "1,2"}, "B.trans.*missing"),
        (
            icsi.convert,
            {"icsi_mrda/dadb/B.dadb": "1,2", "icsi_mrda/trans/B.trans": ""},
            "B.dadb.*line 1",
        ),
    ],
)
def test_a_damaged_archive_names_the_file(tmp_path, convert, files, named):
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    with pytest.raises(UserError, match=named):
        list(convert(tmp_path / "corpus.zip"))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"split": "validation"}, "split"),
        ({"people": []}, "'Ana' is named but not listed"),
        (
            {"utterances": [{"speaker": "Ana", "start": 2, "end": 1, "text": "a"}]},
            "before its start",
        ),
    ],
)
def test_a_bad_meeting_file_names_itself_and_the_field(tmp_path, change, named):
    (tmp_path / "m.json").write_text(json.dumps(SMALLEST | change))
    with pytest.raises(UserError, match=f"m.json.*{named}"):
        read_corpus([tmp_path])


def test_elan_tiers_become_utterances_labels_and_votes(tmp_path):
    meetings = list(elan.convert(*write_elan(tmp_path)))
    assert [meeting.split for meeting in meetings] == [*["train"] * 4, "dev", "test"]
    proposal, _, backchannel = meetings[0].utterances[:3]
    assert (proposal.important, backchannel.important, backchannel.act) == (
        True,
        False,
        "backchannel",
    )
    pair = meetings[0].responses[0]
    assert pair.response.start - pair.statement.start == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("-態度", "-立場", "m0.eaf has no tier"),
        ('"反対" =', '"否定" =', "lack the label"),
        ("source", "[", "map.toml"),
    ],
)
def test_a_tier_map_that_does_not_fit_is_explained(tmp_path, old, new, named):
    files, tiers = write_elan(tmp_path)
    tiers.write_text(tiers.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(UserError, match=named):
        list(elan.convert(files, tiers))


def test_a_persons_channel_and_offset_are_honoured(tmp_path):
    stereo = np.zeros((32_000, 2), np.int16)
    stereo[24_000, 1] = 20_000
    wavfile.write(tmp_path / "room.wav", 16_000, stereo)
    assert recording(Media(path=tmp_path / "room.wav", channel=1, offset=1)).argmax() == 8000
    assert not recording(Media(path=tmp_path / "room.wav", channel=0)).any()
    with pytest.raises(UserError, match="no audio channel 2"):
        recording(Media(path=tmp_path / "room.wav", channel=2))


@given(st.lists(st.tuples(st.floats(0, 0.6), st.floats(0.05, 1)), min_size=1, max_size=80))
def test_cutting_at_pauses_keeps_every_word_and_follows_the_live_rule(timing):
    words, now = [], 0
    for index, (pause, length) in enumerate(timing):
        words.append(Word(now + pause, now := now + pause + length, f"w{index}"))
    said = Utterance(speaker="Ana", start=0, end=now, text="a b", words=tuple(words))
    meeting = Meeting(**SMALLEST | {"people": [Person(name="Ana")], "utterances": [said]})
    pieces = at_pauses(meeting).utterances
    assert [word for piece in pieces for word in piece.words] == words
    for piece in pieces:
        assert piece.end - piece.start < 15.01
        assert all(
            b.start - a.end < 0.3 for a, b in zip(piece.words, piece.words[1:], strict=False)
        )


@pytest.mark.parametrize("recut", [at_pauses, misheard])
def test_labels_follow_their_words_into_any_cut(recut):
    meeting = next(written_meetings("en"))
    other = recut(meeting)
    assert len(other.labellings[0].stances) == len(meeting.labellings[0].stances) > 0
    for old, new in zip(meeting.labellings[0].stances, other.labellings[0].stances, strict=True):
        before = [meeting.utterances[line] for line in old.lines]
        after = [other.utterances[line] for line in new.lines]
        assert {each.speaker for each in after} == {before[0].speaker}
        assert after[0].start <= before[0].end
        assert after[-1].end >= before[-1].start


def test_a_misheard_meeting_has_shorter_lines_and_about_a_tenth_of_its_words_wrong():
    meeting = next(written_meetings("en"))
    heard = misheard(meeting)
    assert len(heard.utterances) > 1.2 * len(meeting.utterances)

    def words_of(version):
        by_speaker = sorted(version.utterances, key=lambda said: said.speaker)
        return " ".join(spelt(said.text, "bare") for said in by_speaker)

    assert 0.06 < jiwer.wer(words_of(meeting), words_of(heard)) < 0.14


def test_a_written_meeting_gives_each_kind_of_label(tmp_path):
    (folder := tmp_path / "en/train/board").mkdir(parents=True)
    (script := folder / "roof.txt").write_text(
        "# A roof\n"
        "Marta: We should take the cheaper quote. | topic, proposal roof, key\n"
        "Priya: Theirs leak. | oppose roof, view leak\n"
        "Sam: True. | support leak, unsure\n"
        "Marta: Then we wait. | decided roof, deferred roof\n"
        "Marta: Sam, will you ring round? | action Sam\n"
        "Sam: I will. | action Sam\n"
    )
    assert written_meeting(script).labellings[0].model_dump(exclude_defaults=True) == {
        "proposals": ((0,),),
        "stances": (
            {"label": "oppose", "lines": (1,), "on": (0,)},
            {"label": "support", "lines": (2,), "on": (1,), "unsure": True},
        ),
        "decisions": ({"what": (0, 3), "settled": (3,), "outcome": "deferred"},),
        "actions": ({"lines": (4, 5), "owner": 2},),
        "topics": (0,),
        "key": (0,),
    }


def test_circa_gives_a_stance_only_to_the_answer_to_a_suggestion(tmp_path):
    setting = "X and Y are colleagues who are leaving work."
    rows = [
        ("context", "question-X", "answer-Y", "goldstandard2"),
        (setting, "Shall we walk?", "My feet hurt.", "No"),
        (setting, "Want to share a cab?", '"Cheap" is my middle name.', "Yes"),
        (setting, "Did it rain?", "I stayed dry.", "No"),
        (setting, "Shall we eat?", "If it is quick.", "Yes, subject to some conditions"),
    ]
    (table := tmp_path / "circa.tsv").write_text("\n".join(map("\t".join, rows)))
    labels = {
        answer.text: response.label
        for meeting in circa.convert(table)
        for answer, response in zip(meeting.utterances[1::2], meeting.responses, strict=True)
    }
    assert labels == {rows[1][2]: "oppose", rows[2][2]: "support", rows[3][2]: "neutral"}
    table.write_text("question,answer")
    with pytest.raises(UserError, match="has no column"):
        list(circa.convert(table))


def test_a_labelling_must_name_utterances_that_exist():
    meeting = next(written_meetings("en")).model_dump() | {"labellings": [{"key": [9999]}]}
    with pytest.raises(ValueError, match="utterance 9999"):
        Meeting.model_validate(meeting)


@needs_shared
def test_the_calls_are_split_by_series_and_labelled_twice():
    calls = list(convert_calls(SHARED / "zoom-calls.zip"))
    kinds = Counter((each.split, len(each.labellings)) for each in calls)
    assert kinds == {("train", 2): 94, ("dev", 2): 15, ("test", 2): 18}
    assert len({(each.group, each.split) for each in calls}) == len({c.group for c in calls})
    # Were cues and utterances counted differently, a stance would span several speakers.
    speakers = [
        {call.utterances[line].speaker for line in stance.lines}
        for call in calls
        for stance in call.labellings[0].stances
    ]
    assert sum(len(each) > 1 for each in speakers) < 0.01 * len(speakers)


def test_transcripts_are_respelt_as_a_recogniser_would():
    text = "'Kay, um the the L_C_D_ is f fine,"
    assert spelt(text, "recognised") == "okay, the LCD is fine."
    assert spelt(text, "bare") == "okay the lcd is fine"
    assert spelt("Mm.", "bare") == "mm"
