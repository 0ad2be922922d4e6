import zipfile

import pytest

from hearhear.report.coverage import notes
from hearhear.report.exports import export
from hearhear.report.record import Record
from hearhear.sources.recording import open_recording
from hearhear.sources.replay import replay
from tests.scenes import SHARED, latest, needs_shared

VTT = "WEBVTT\n\n00:01.000 --> 00:05.000\nAna Li: I think we should ship on Friday.\n"
CLOUD = (
    "00:00:07\tBen:\tI agree with that.\r\n"
    "00:00:20\tANA LI:\tShall we also drop\nthe old API?\r\n"
    '00:00:22\tBen:\tReacted to "Shall we also drop\nt..." with 👍🏽\r\n'
    '00:00:23\tDan:\tReacted to Shall we also drop t... with "👍"\r\n'
    '00:00:24\tEve:\tReacted to "Shall we also drop t..." with 😂\r\n'
    '00:00:25\tDan:\tRemoved a 👍 reaction from "Shall we also drop t..."\r\n'
    '00:00:30\tCleo:\tAntwoord verzenden naar "Shall we also drop t..." \n\nNo, I disagree.\r\n'
    '00:00:31\tFay:\tReacted to "Before you came" with 👍\r\n'
)
LOCAL = [
    "10:00:07\t From Ben : Fine by me.\n10:00:09\t From Ben  to  Ana Li (Privately) : Psst\n",
    "10:00:07 From Ben to Everyone:\n\tFine by me.\n"
    "10:00:09 From Ben to Ana Li(Direct Message):\n\tPsst\n",
    "2026-01-15 10:00:07 From Ben to Everyone:\n\tFine by me.\n\n"
    "2026-01-15 10:00:09 From Ben to Ana Li (direct message):\n\tPsst\n",
    "10:00:07 From Ben to Everyone:\n\tFine by me.\n\t10:00:09 From Ben to Ana:\n\tPsst\n",
    "10:00:07 Von Ben an Alle:\n\tFine by me.\n10:00:09 Von Ben an Ana:\n\tPsst\n",
]


def call(folder, chat, name="GMT20260115-100000_RecordingnewChat.txt"):
    folder.mkdir(exist_ok=True)
    (folder / "GMT20260115-100000_Recording.transcript.vtt").write_text(VTT)
    (folder / name).write_bytes(chat.encode())
    return folder


def test_chat_is_merged_by_time_with_replies_and_thumbs_as_evidence(tmp_path, models):
    events = list(replay(call(tmp_path, CLOUD), models))
    record = Record(events)
    assert [(u.start, u.speaker, u.text, u.chat) for u in record.said.values()] == [
        (1, "Ana Li", "I think we should ship on Friday.", False),
        (7, "Ben", "I agree with that.", True),
        (20, "Ana Li", "Shall we also drop the old API?", True),
        (22, "Ben", "👍🏽", True),
        (24, "Eve", "😂", True),
        (30, "Cleo", "No, I disagree.", True),
        (31, "Fay", "👍", True),
    ]
    stances = latest(events, "stance")
    assert [(s["speaker"], s["label"], s["statement"], s["evidence"]) for s in stances] == [
        ("Ben", "support", "u1", ("words",)),
        ("Ben", "support", "c2", ("reaction",)),
        ("Cleo", "oppose", "c2", ("words",)),
    ]
    assert (notes(record), record.talk["Ben"]) == ([], 0)
    for ending in "html", "csv", "vtt":
        assert b"chat" in export(record, ending, appendix=True)


@pytest.mark.parametrize("chat", LOCAL)
def test_a_saved_chat_is_timed_by_its_folder_and_private_messages_stay_out(tmp_path, chat):
    with open_recording(call(tmp_path / "2026-01-15 10.00.00 Plan", chat, "chat.txt")) as found:
        assert [(each.start, each.speaker, each.text) for each in found.chat] == [
            (7, "Ben", "Fine by me.")
        ]
        assert "private messages" in found.notes[0].message


@pytest.mark.parametrize(
    ("chat", "why"), [(LOCAL[0], "outside the recording"), ("Ben: hello", "not laid out")]
)
def test_a_chat_that_cannot_be_placed_is_named(tmp_path, chat, why):
    with open_recording(call(tmp_path, chat, "chat.txt")) as found:
        assert not found.chat
        assert why in found.notes[0].message


@pytest.mark.parametrize("gap", ["\t", " ", "    "])
def test_a_chat_is_read_whatever_an_editor_made_of_its_tabs(tmp_path, gap):
    chat = "00:00:07\tDe Vries:\tYes.\n00:00:09\tBen:\tNo.\n".replace("\t", gap)
    with open_recording(call(tmp_path, chat)) as found:
        assert [(m.speaker, m.text) for m in found.chat] == [("De Vries", "Yes."), ("Ben", "No.")]


def test_a_chat_alone_keeps_its_times_under_a_title(tmp_path):
    (path := tmp_path / "chat.txt").write_text(f"Planning\n\n{CLOUD}", encoding="utf-16")
    with open_recording(path) as found:
        assert [each.start for each in found.chat[:2]] == [7, 20]


@needs_shared
def test_every_message_of_real_chats_is_read_and_nearly_every_quotation_found(tmp_path):
    with zipfile.ZipFile(SHARED / "zoom-calls.zip") as calls:
        paths = [calls.extract(n, tmp_path) for n in calls.namelist() if n.endswith(".chat.txt")]
    quoting = []
    for path in map(tmp_path.joinpath, paths):
        with open_recording(path) as found:
            assert len(found.chat) == path.read_bytes().count(b":\t")
            assert not any(m.text.startswith(("Replying to", "Reacted to")) for m in found.chat)
            quoting += [each for each in found.chat if each.answers]
    assert sum(each.answers != each.id for each in quoting) > 0.9 * len(quoting) > 400


def test_only_messages_to_everyone_are_read(tmp_path):
    addressees = "Everyone", "Hosts and panelists", "Ana(Direktnachricht)"
    chat = "".join(f"00:00:07 From Ben to {each}:\n\tFor {each}\n" for each in addressees)
    with open_recording(call(tmp_path, chat, "chat.txt")) as found:
        assert [each.text for each in found.chat] == ["For Everyone"]
