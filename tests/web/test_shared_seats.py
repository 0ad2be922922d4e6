"""A room's microphone or a call's sound as a seat, and the voices of an imported mix."""

from hearhear.sources.recording import NO_SPEAKERS
from tests.recordings.meetings import import_folder, newest, peak, settled, sound_of
from tests.scenes import AGREEMENT, latest, marks, scene, write_folder
from tests.web.servers import ADMIN, bytes_under, eventually, receive


def test_a_shared_seat_needs_those_heard_to_have_been_told_and_is_no_voter(server):
    room = server.room(recording=True)
    assert "tell everyone" in room.ask_for_seat("Table", kind="room").text
    for more in {"vote_only": True}, {"recording": True, "training": True}:
        assert room.ask_for_seat("Table", kind="call", told=True, **more).status_code == 409
    token = room.seat("Table", kind="room", told=True)
    assert "other sound" in room.ask_for_seat("Table", earlier_token=token).text


def test_a_rooms_voices_are_told_apart_named_as_it_runs_and_erased_one_by_one(server, guest, data):
    room = server.room(recording=True)
    squatter = room.seat("Speaker 2")
    table = guest(room, "Table", kind="room", told=True, recording=True).connect()
    assert room.meeting()["shared"] == ["room"]
    assert server.ok("GET", f"{room.path}/display/state")["shared"] == ["room"]
    table.play("proposal")
    room.wait_for("participant", id="Speaker 1", voice=True)
    room.tell("name", speaker="Speaker 1", name="Speaker 3")  # so no other voice may be called that
    room.tell("name", speaker="Speaker 3", name="Ana")
    table.play("agree")
    room.wait_for("statement", speaker="Ana", supporters=["Speaker 4"], unanswered=[])
    assert room.ask_for_seat("Ana").status_code == 409
    with room.socket("events", squatter) as socket:
        shown = [receive(socket) for _ in range(2)]
    assert {(e["type"], e["id"]) for e in shown} == {("chair", "chair"), ("seat", "Table")}
    room.tell("ask", text="Ship?")
    (vote,) = room.events("vote")
    ballot = {"vote": vote["id"], "speaker": "Table", "choice": 0}
    assert room.command("ballot", table.token, **ballot).status_code == 409

    room.end()
    eventually(lambda: not room.meeting()["shared"])
    path, people = newest(room)
    assert set(people) == {"Speaker 2", "Table", "Ana", "Speaker 4"}
    server.ok("DELETE", f"{path}/people/{people['Speaker 4']}")
    assert b"good idea" not in bytes_under(data)
    assert room.events("utterance", speaker="Ana")
    server.ok("DELETE", f"{path}/people/{people['Table']}")
    assert not room.events("utterance", speaker="Ana")


def test_an_imported_mix_is_played_named_and_analysed_again(server, tmp_path):
    room = server.room(recording=True)
    folder = write_folder(tmp_path / "call", {"mix": sum(scene(*AGREEMENT).values())})
    path, people = import_folder(room, folder)
    assert list(people) == ["Speaker 1", "Speaker 2"]
    assert peak(sound_of(server, path), 6, 8) > 3000
    naming = {"type": "name", "speaker": "Speaker 2", "name": "Ben"}
    server.ok("POST", f"{path}/commands", ADMIN, naming)
    assert list(newest(room)[1]) == ["Speaker 1", "Ben"]
    assert "Speaker 2" not in server.request("GET", f"{path}/exports/html?appendix=true").text
    server.ok("POST", f"{path}/analysis")
    assert settled(room) == []
    events = server.ok("GET", f"{path}/events")
    assert marks(events) == {("Ben", "support", "Speaker 1")}
    assert latest(events, "health")[0]["message"] != NO_SPEAKERS.message
