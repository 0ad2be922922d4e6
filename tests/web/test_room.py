"""What people can do in a meeting, through the API and real WebRTC."""

import json
import socket

import numpy as np
import pytest
from scipy.io import wavfile
from websockets import ConnectionClosedError

from hearhear.rooms import room as live_room
from hearhear.signals import SAMPLE_RATE
from hearhear.store.events import EventStore
from tests.web.servers import ADMIN, bytes_under, eventually, receive, serving


def receive_until(socket, found):
    events = [receive(socket)]
    while not found(events[-1]):
        events.append(receive(socket))
    return events


def test_a_vote_overrides_the_estimate_and_each_person_sees_only_their_own(server, guest):
    room = server.room()
    ana, ben, cleo = (guest(room, name).connect() for name in ("Ana", "Ben", "Cleo"))
    proposal = ana.say("proposal", "launch")
    ben.say("agree", "agree")
    room.wait_for("statement", supporters=["Ben"])

    unasked = {"speaker": "Cleo", "statement": proposal["id"], "label": "support"}
    assert room.command("answer", cleo.token, **unasked).status_code == 403
    room.tell("pin", room.facilitator, statement=proposal["id"])
    room.tell("answer", ben.token, speaker="Ben", statement=proposal["id"], label="oppose")
    room.tell("answer", cleo.token, speaker="Cleo", statement=proposal["id"], label="neutral")
    room.wait_for("statement", supporters=[], opponents=["Ben"], abstained=["Cleo"])

    for wrong in (
        room.command(
            "answer", cleo.token, speaker="Ben", statement=proposal["id"], label="support"
        ),
        room.command("reword", ben.token, utterance=proposal["id"], text=""),
        room.command("devices", ADMIN, speaker="Ben", muted=False, camera=True),
        room.command("leave", ana.token, speaker="Ben"),
        room.command("remove", ben.token, speaker="Ana"),
        room.command("ask", ben.token, text="Lunch?"),
        room.command("pin", ben.token, statement=None),
        room.command("record", ben.token, on=False),
        room.command("sensitivity", ben.token, value=1),
        room.command("end", ben.token),
    ):
        assert wrong.status_code == 403

    with room.socket("events", cleo.token) as hers:
        seen = receive_until(hers, lambda event: event["type"] == "quote")
    assert "launch" in seen[-1]["text"]
    assert {event.get("speaker") for event in seen[:-1]} == {None, "Cleo"}
    assert not {"statement", "importance"} & {event["type"] for event in seen}


def test_struck_words_leave_the_views_the_database_and_every_recording(server, data, guest):
    room = server.room(recording=True)
    ana = guest(room, "Ana", recording=True, training=True).connect()
    guest(room, "Ben").connect()
    kept, struck = ana.say("thanks", "you"), ana.say("disagree", "disagree")
    room.tell("reword", ana.token, utterance=kept["id"], text="Thanks, Zebulon.")
    room.wait_for("utterance", text="Thanks, Zebulon.")
    assert b"disagree" in bytes_under(data)

    room.tell("reword", ana.token, utterance=struck["id"], text="")
    room.wait_for("utterance", id=struck["id"], text="")
    assert "disagree" not in str(room.events())
    assert b"disagree" not in bytes_under(data)

    room.end()
    (meeting,) = server.ok("GET", f"{room.path}/meetings")
    consents = [(each["name"], each["recording"], each["training"]) for each in meeting["people"]]
    assert consents == [("Ana", True, True), ("Ben", False, False)]
    path = f"{room.path}/meetings/{meeting['id']}"
    (hers,) = data.rglob("*.wav")
    _, sound = wavfile.read(hers)

    def peak(utterance):
        start, end = (round(utterance[edge] * SAMPLE_RATE) for edge in ("start", "end"))
        return np.abs(sound[start:end]).max()

    assert peak(kept) > 3000
    assert peak(struck) == 0

    server.ok("DELETE", path)
    assert not list(data.rglob("*.wav"))
    assert b"Zebulon" not in bytes_under(data)


def test_nothing_is_taken_from_the_muted_or_off_the_record(server, guest):
    room = server.room()
    ana = guest(room, "Ana").connect()
    room.tell("devices", ana.token, speaker="Ana", muted=True, camera=False)
    ana.play("no")
    room.tell("record", on=False)
    room.tell("devices", ana.token, speaker="Ana", muted=False, camera=False)
    ana.play("disagree")
    room.tell("record", on=True)
    said = ana.say("thanks", "you")
    assert room.events("utterance", text=bool) == [said]


def test_partial_captions_are_made_only_for_a_page_that_shows_them(server, guest, monkeypatch):
    told = []

    async def watch(room, viewers):
        told.append(viewers)

    monkeypatch.setattr(live_room.LiveRoom, "watch", watch)
    room = server.room()
    ana = room.seat("Ana")
    eventually(lambda: told == [set()])
    with room.socket("events", ana):
        with room.socket("events", room.facilitator) as dashboard:
            eventually(lambda: told[-1] == {"Ana", None})
            for is_hidden, viewers in (True, {"Ana"}), (False, {"Ana", None}):
                dashboard.send(json.dumps({"hidden": is_hidden}))
                eventually(lambda viewers=viewers: told[-1] == viewers)
        eventually(lambda: told[-1] == {"Ana"})


def test_a_room_that_keeps_nothing_writes_no_word_and_leaves_no_name(server, data, guest):
    room = server.room(retention_days=0)
    guest(room, "Anastasia").connect().say("disagree", "disagree")
    assert b"disagree" not in bytes_under(data)
    room.end()
    eventually(lambda: b"Anastasia" not in bytes_under(data))
    eventually(lambda: room.meeting() is None)


def test_a_restart_stays_off_the_record_even_where_nothing_is_kept(models, data):
    with serving(models, data) as server:
        room = server.room(retention_days=0)
        ana, meeting = room.seat("Ana"), room.meeting()
        room.tell("record", on=False)
        before = room.wait_for("chair", on_record=False)
    with serving(models, data) as room.client:
        assert room.client.ok("GET", f"{room.path}/seat", ana)["meeting"]["id"] == meeting["id"]
        with room.socket("events", room.facilitator, after=before["seq"]) as events:
            assert receive(events)["on_record"] is False


def test_a_subscriber_may_come_early_or_late_and_misses_and_repeats_nothing(server):
    room = server.room()
    with room.socket("events", room.facilitator) as early:
        room.seat("Ana")
        room.tell("ask", text="First")
        first = receive_until(early, lambda event: event["type"] == "statement")
    room.tell("ask", text="Second")
    with room.socket("events", room.facilitator, after=first[-1]["seq"]) as late:
        rest = [receive(late)]
        room.tell("end")
        rest += map(json.loads, late)
    numbers = [event["seq"] for event in first + rest]
    assert numbers == sorted(set(numbers))
    latest = {(event["type"], event["id"]): event for event in first + rest}
    assert sorted(latest.values(), key=lambda event: event["seq"]) == room.events()


def test_a_name_is_its_owners_who_can_withdraw_their_recording(server, data, guest):
    room = server.room(recording=True)
    ana = guest(room, "Ana", recording=True).connect()
    eventually(lambda: list(data.rglob("*.wav")))
    room.tell("leave", ana.token, speaker="Ana")
    room.wait_for("participant", present=False)
    assert "already joined" in room.ask_for_seat(" ana ").text
    assert "typed questions" in room.ask_for_seat("facilitator").text

    guest(room, "Ana", earlier_token=ana.token).connect()
    assert not list(data.rglob("*.wav"))
    assert [(seat["id"], seat["recorded"]) for seat in room.events("seat")] == [("Ana", False)]
    assert ana.offer().status_code == 404


def test_consent_is_to_the_terms_shown_which_last_the_meeting(server):
    room = server.room(retention_days=1)
    room.seat("Ana")
    server.ok("PUT", room.path, ADMIN, {"retention_days": 30})
    room.seat("Ben")
    room.end()
    assert "settings have changed" in room.ask_for_seat("Cleo").text


def test_someone_removed_is_hung_up_on_and_stays_out(server, guest):
    room = server.room()
    ana = guest(room, "Ana").connect()
    with room.socket("events", ana.token) as hers:
        receive(hers)
        room.tell("remove", room.facilitator, speaker="Ana")
        with pytest.raises(ConnectionClosedError, match="1008"):
            list(hers)
    room.wait_for("participant", present=False)
    assert ana.offer().status_code == 404
    assert "removed you" in room.ask_for_seat("Ana", earlier_token=ana.token).text


def test_a_new_connection_replaces_the_old_one(server, guest):
    room = server.room()
    ana = guest(room, "Ana").connect().connect()
    eventually(lambda: ana.peers[0].connectionState == "closed")
    ana.say("thanks", "you")
    assert len(room.events("participant", present=True)) == 1


def test_the_seating_starts_as_the_rooms_and_is_the_facilitators_to_change(server):
    room = server.room(seating=["Ana", "Ben"])
    ana = room.seat("Ana")
    room.wait_for("chair", seating=["Ana", "Ben"])
    assert room.command("seating", ana, order=["Ana"]).status_code == 403
    assert room.command("seating", order=["Ana", "Ana"]).status_code == 422
    room.tell("seating", room.facilitator, order=["Ben", "Cleo", "Ana"])
    room.wait_for("chair", seating=["Ben", "Cleo", "Ana"])


def test_a_remote_room_takes_eight(server, guest):
    room = server.room(kind="remote")
    statuses = [guest(room, f"Person {number}").offer() for number in range(9)]
    assert [response.is_success for response in statuses] == [True] * 8 + [False]
    assert "full" in statuses[-1].text


@pytest.mark.parametrize("sdp", ["", "nonsense", "v=0\r\nm=audio 9\r\n", "a=candidate:x\r\n"])
def test_a_bad_offer_is_refused(server, sdp):
    room = server.room()
    response = server.request("PUT", f"{room.path}/media", room.seat("Ana"), {"sdp": sdp})
    assert response.json()["detail"].startswith("The WebRTC offer cannot be used")


def test_media_keeps_to_its_ports_and_says_when_they_run_out(models, guest):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with serving(models, ports=range(port, port + 1)) as server:
        room = server.room()
        assert f" 127.0.0.1 {port} typ host" in guest(room, "Ana").offer(camera=True).json()["sdp"]
        assert "no free port" in guest(room, "Ben").offer().text


def test_a_failing_disk_is_reported_and_the_meeting_is_saved_once_it_mends(server, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    room = server.room()
    room.seat("Ana")
    with monkeypatch.context() as disk:
        disk.setattr(EventStore, "keep", fail)
        room.tell("ask", text="While it was full")
        room.wait_for("health", state="broken")
        room.wait_for("utterance", text="While it was full")
    room.end()
    assert room.events("utterance", text="While it was full")


def test_a_meeting_that_everyone_has_left_ends_by_itself(server, monkeypatch):
    monkeypatch.setattr(live_room, "EMPTY_SECONDS", 0.2)
    room = server.room()
    room.seat("Ana")
    assert eventually(lambda: room.meeting()["ended"])
