"""From an agenda to signed minutes, and on to the room's next meeting."""

import csv
import io
import time
from datetime import date

import docx
import pytest

from hearhear.store.tables import DAY_SECONDS
from tests.recordings.meetings import newest
from tests.web.servers import ADMIN, bytes_under


@pytest.fixture
def room(server):
    return server.room()


def held(room, *notes):
    """An ended meeting, in which Ana took on these actions. Gives its path."""
    room.seat("Ana")
    for text in notes:
        room.tell("note", kind="action", text=text, owner="Ana")
    room.end()
    return f"{room.path}/meetings/{room.meeting()['id']}"


def carried(room):
    return room.client.ok("GET", f"{room.path}/plan", room.facilitator)["open_items"]


def test_a_facilitator_goes_from_the_agenda_to_signed_minutes(server, room, data):
    chair, projector = room.facilitator, room.hosted["display"]["token"]
    motion = {"text": "=Which tiles?", "options": ["Slate", "Clay"], "secret": True}
    server.ok(
        "PUT", f"{room.path}/plan", chair, {"topics": [{"text": "Roof", "motions": [motion]}]}
    )
    seats = {name: room.seat(name) for name in ("Ana", "Ben")}
    room.tell("attendance", chair, present=list(seats))
    assert server.ok("GET", f"{room.path}/plan", chair)["topics"] == []
    topic = room.wait_for("topic")
    room.tell("topic", chair, topic=topic["id"])
    room.tell("ask", chair, **topic["motions"][0])
    for name, token in seats.items():
        room.tell("ballot", token, vote=room.wait_for("vote")["id"], speaker=name, choice=1)
    room.tell("pin", chair, statement=None)
    shown = server.ok("GET", f"{room.path}/display/state", projector)
    assert (shown["topic"], shown["poll"]["verdict"]) == ("Roof", "Chosen: Clay (2–0)")
    room.end()
    path = f"{room.path}/meetings/{room.meeting()['id']}"
    server.ok("POST", f"{path}/commands", chair, {"type": "sign", "name": "Cleo"})

    def exported(ending):
        return server.request("GET", f"{path}/exports/{ending}", chair)

    word = [each.text for each in docx.Document(io.BytesIO(exported("docx").content)).paragraphs]
    assert (word[0], word[1].split()[0]) == (room.hosted["settings"]["name"], f"{date.today():%B}")
    assert word[2:6] == [
        "Present: Ana, Ben",
        "Outcomes",
        "Roof",
        "Chosen: Clay (2–0): =Which tiles?",
    ]
    assert word[-1].startswith(f"Signed by Cleo on {date.today():%B} ")
    (row,) = csv.DictReader(io.StringIO(exported("outcomes.csv").text[1:]))
    assert (row["topic"], row["text"], row["outcome"]) == ("Roof", "'=Which tiles?", "accepted")
    assert exported("jsonl").status_code == 403
    assert b'"choice"' not in bytes_under(data)


def test_open_items_stay_with_the_room_until_they_are_ticked_or_deleted(server, room, data):
    path = held(room, "Ring the roofer", "Pay the gardener", "Count the spoons")
    roofer, gardener, spoons = carried(room)
    server.ok("PATCH", f"{room.path}/open-items/{roofer['id']}", room.facilitator, {"done": True})
    assert "Ana, done: Ring the roofer" in server.request("GET", f"{path}/exports/txt").text
    server.ok("DELETE", f"{room.path}/open-items/{gardener['id']}", room.facilitator)
    respelt = {"type": "replace", "find": "spoons", "replacement": "forks"}
    server.ok("POST", f"{path}/commands", ADMIN, respelt)
    assert b"spoons" not in bytes_under(data)
    held(room)
    assert len(carried(room)) == 2
    room.seat("Ana")
    room.tell("ask", text="Shall we go on?")
    room.end()
    assert [(item["id"], item["text"]) for item in carried(room)] == [
        (spoons["id"], "Count the forks")
    ]
    assert (
        server.request("DELETE", f"{server.room().path}/open-items/{spoons['id']}").status_code
        == 404
    )

    for meeting in server.catalogue.meetings(room.hosted["id"]):
        server.catalogue.change(meeting, last_active=time.time() - 31 * DAY_SECONDS)
    server.catalogue.erase_expired(30)
    assert b"gardener" not in bytes_under(data)
    server.ok("PATCH", f"{room.path}/open-items/{spoons['id']}", ADMIN, {"done": True})
    assert [item["done"] for item in carried(room)] == [True]


def test_an_erasure_reaches_the_open_items_and_the_next_agenda(server, room, data):
    path = held(room, "Ring the roofer for Ana")
    server.ok("PUT", f"{room.path}/plan", ADMIN, {"topics": [{"text": "Ana's report"}]})
    (ana,) = server.ok("GET", f"{room.path}/meetings")[0]["people"]
    server.ok("GET", f"{path}/events")
    server.ok("DELETE", f"{path}/people/{ana['id']}")
    (item,), plan = carried(room), server.ok("GET", f"{room.path}/plan")
    assert (item["owner"], item["text"]) == (None, "Ring the roofer for someone")
    assert plan["topics"][0]["text"] == "someone's report"
    assert "Ana" not in server.request("GET", f"{path}/events").text
    server.ok("DELETE", path)
    assert b"roofer" not in bytes_under(data)


def test_someone_with_no_device_can_be_erased_with_the_ballot_entered_for_them(server, room, data):
    room.seat("Ana")
    room.tell("attendance", present=["Gustav", "Hedwig", "Ingrid"])
    room.tell("ask", text="Lunch?")
    ballot = {"type": "ballot", "vote": room.wait_for("vote")["id"], "choice": 0}
    room.tell(**ballot, speaker="Gustav")
    room.end()
    server.ok("POST", f"{newest(room)[0]}/commands", ADMIN, ballot | {"speaker": "Hedwig"})
    path, people = newest(room)
    assert people.keys() == {"Ana", "Gustav", "Hedwig"}
    for name in "Gustav", "Hedwig":
        server.ok("DELETE", f"{path}/people/{people[name]}")
        assert name.encode() not in bytes_under(data)
    assert room.events("vote", turnout=0, erased=2)


@pytest.mark.parametrize("settings", [{"carry_over": False}, {"retention_days": 0}])
def test_nothing_is_carried_over_unless_people_were_told(server, settings):
    room = server.room(**settings)
    assert not room.hosted["terms"]["carry_over"]
    room.seat("Ana")
    room.tell("note", kind="action", text="Ring the roofer")
    room.end()
    assert carried(room) == []


def test_people_who_join_after_the_end_take_neither_the_review_nor_the_next_agenda(server, room):
    def opens(path):
        return server.request("GET", f"{path}/exports/txt", room.facilitator).is_success

    path = held(room, "Ring the roofer")
    server.ok("PUT", f"{room.path}/plan", room.facilitator, {"topics": [{"text": "Roof"}]})
    for _ in range(2):
        room.seat("Late")
        assert opens(path)
        assert path.endswith(server.ok("GET", room.path, room.facilitator)["earlier"])
        assert server.ok("GET", room.path, room.invite)["earlier"] is None
        room.end()
    assert [t["text"] for t in server.ok("GET", f"{room.path}/plan")["topics"]] == ["Roof"]

    later = held(room, "Pay the roofer")
    assert (opens(path), opens(later)) == (False, True)
    server.ok("DELETE", held(room))
    assert not opens(later)
    room.seat("Late")
    assert not opens(later)
