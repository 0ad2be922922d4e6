"""Taking a seat, voting from one, and what a seat is told about its own state."""

import asyncio
import json
from itertools import islice, takewhile

import pytest
from websockets import ConnectionClosedOK

from hearhear.rooms import room as live_room
from hearhear.store import seats
from hearhear.web import meetings
from tests.web.servers import eventually, receive, serving

KEY = "a-random-secret-of-one-browser"


def until_pulse(socket):
    events = iter(lambda: receive(socket), None)
    return list(takewhile(lambda event: event["type"] != "pulse", events))


def test_a_key_gives_its_holder_the_same_seat_however_the_name_is_typed(server):
    room = server.room()
    token = room.seat("Zoé Strauß", key=KEY)
    for name in "Zoé Strauß", " zoe\u0301   STRAUSS ":
        assert room.seat(name, key=KEY) == token
    assert room.seat("Ben", key=KEY) != token
    assert "already joined" in room.ask_for_seat("Zoé Strauß", key=KEY[::-1]).text
    assert "already joined" in room.ask_for_seat("Zoé Strauß").text
    assert room.ask_for_seat("Cleo", key="guessable").status_code == 422
    room.end()
    assert room.seat("Zoé Strauß", key=KEY) != token


def test_a_recording_is_not_erased_for_someone_who_has_not_been_asked(server, data, guest):
    room = server.room(recording=True)
    guest(room, "Ana", recording=True, key=KEY).connect()
    eventually(lambda: list(data.rglob("*.wav")))
    refusal = room.ask_for_seat("Ana", key=KEY, may_erase=False)
    assert (refusal.status_code, refusal.headers["Hearhear-Reason"]) == (409, "would-erase")
    room.seat("Ana", key=KEY, recording=True, may_erase=False)
    assert list(data.rglob("*.wav"))


def test_a_refusal_says_whether_one_was_removed_or_the_meeting_is_over(server, guest):
    room = server.room()
    ana, ben = guest(room, "Ana"), guest(room, "Ben").connect()
    room.tell("remove", speaker="Ben")
    assert ben.offer().headers["Hearhear-Reason"] == "removed"
    room.end()
    assert ana.offer().headers["Hearhear-Reason"] == "ended"
    server.ok("DELETE", f"{room.path}/meetings/{room.meeting()['id']}")
    assert ana.offer().headers["Hearhear-Reason"] == "unknown"


def test_pulses_follow_all_that_there_is_and_go_on_in_a_lull_until_the_end(server):
    room = server.room()
    token = room.seat("Ana")
    room.tell("record", on=False)
    with room.socket("events", token, pulse=True) as socket:
        assert [each["on_record"] for each in until_pulse(socket) if "on_record" in each] == [False]
        assert until_pulse(socket) == []
        room.end()
        while not receive(socket).get("ended"):
            pass
        with pytest.raises(ConnectionClosedOK):
            list(iter(socket.recv, None))


def test_the_stream_carries_what_the_socket_does_and_ends_with_a_removal(server):
    room = server.room()
    token = room.seat("Ana", vote_only=True)
    headers = {"Authorization": f"Bearer {token}"}
    room.tell("ask", text="Lunch?")
    with server.http.stream("GET", f"/api{room.path}/seat/events", headers=headers) as stream:
        events = (json.loads(line.removeprefix("data: ")) for line in stream.iter_lines() if line)
        assert any(event.get("text") == "Lunch?" for event in events)
        room.wait_for("seat", connection="connected")
        ballot = {"vote": room.wait_for("vote")["id"], "speaker": "Ana", "choice": 0}
        room.tell("ballot", token, **ballot)
        assert server.room().command("ballot", token, **ballot).status_code == 404
        room.tell("remove", speaker="Ana")
        assert room.command("ballot", token, **ballot).status_code == 404
        assert len(list(islice(events, 100))) < 100


def test_voters_take_no_place_of_a_speakers_and_send_no_media(server, guest, monkeypatch):
    monkeypatch.setattr(meetings, "MOST_PEOPLE", 1)
    monkeypatch.setattr(seats, "MOST_SEATS", 1)
    monkeypatch.setattr(seats, "MOST_VOTERS", 3)
    room = server.room()
    voters = [guest(room, name, vote_only=True) for name in ("Ben", "Cleo", "Dan")]
    assert "3 voters" in room.ask_for_seat("Eve", vote_only=True).text
    guest(room, "Ana").connect()
    assert "vote only" in voters[0].offer().text
    assert [each["id"] for each in room.events("participant")] == ["Ana"]


def test_a_speaker_becomes_a_voter_and_a_speaker_again(server, guest):
    room = server.room()
    ana = guest(room, "Ana", key=KEY).connect()
    with room.socket("events", room.seat("Ana", key=KEY, vote_only=True)):
        eventually(lambda: ana.peers[0].connectionState == "closed")
        room.wait_for("seat", vote_only=True, connection="connected")
        guest(room, "Ana", key=KEY).connect()
    assert room.events("seat", vote_only=False, connection="connected")


def test_voters_keep_a_meeting_open_through_a_restart_and_only_while_they_follow_it(
    models, data, monkeypatch
):
    with serving(models, data) as server:
        room = server.room(retention_days=0)
        token = room.seat("Ana", vote_only=True)
    with serving(models, data) as room.client:
        with room.socket("events", token, pulse=True) as socket:
            room.wait_for("seat", vote_only=True, connection="connected")
            monkeypatch.setattr(live_room, "EMPTY_SECONDS", 0.5)
            for _ in range(3):
                until_pulse(socket)
            assert not room.meeting()["ended"]
        eventually(lambda: (meeting := room.meeting()) is None or meeting["ended"])


def test_sound_that_stops_while_video_goes_on_shows_in_the_seat_and_in_health(server, guest):
    room = server.room()
    ana = guest(room, "Ana").connect(camera=True)
    ana.play("yes")
    ana.microphone.recv = asyncio.Future
    room.wait_for("seat", connection="connected", stalled=True)
    assert "sent no sound" in room.wait_for("health", id="sound:Ana", state="broken")["message"]
    room.tell("devices", ana.token, speaker="Ana", muted=True, camera=True)
    room.wait_for("health", id="sound:Ana", state="ok")
