"""Bad networks, bad senders and faults, over real WebRTC.

The networks take half a minute, so their meetings play side by side while the other tests run.
"""

import json
import random
import re
import socket
import time
from contextlib import suppress
from dataclasses import dataclass

import av
import pytest
from aiortc import VideoStreamTrack
from aiortc.rtp import RtpPacket
from websockets import ConnectionClosedError
from websockets.sync.client import connect

from hearhear.pipeline import Models, Pipeline
from hearhear.pipeline.workers import Workers
from hearhear.rtc.sender import PacketTrack, Playhead, opus
from hearhear.web import meetings
from hearhear.web.routes import sockets
from tests.scenes import line, scene, words_by_speaker
from tests.web.guests import guests
from tests.web.links import Link
from tests.web.servers import Client, eventually, receive, serve_command, serving

TROUBLE_ENDS = 21
TURNS = ("Ana", TROUBLE_ENDS, "proposal"), ("Ben", TROUBLE_ENDS + 5.5, "agree")
SECONDS, STALL, PAUSE = 31, 5, 0.2


def within(time, seconds):
    return TROUBLE_ENDS - seconds < time < TROUBLE_ENDS


# Each gives a packet's delay, or None, from the time and a random number.
NETWORKS = {
    "clean": lambda time, luck: 0,
    "a tenth lost": lambda time, luck: None if luck < 0.1 else 0,
    "a burst lost": lambda time, luck: None if within(time, 2) else 0,
    "jitter": lambda time, luck: 0.2 * luck,
    "quiet": lambda time, luck: None if within(time, 20) else 0,
    "stalled": lambda time, luck: 0,
    "drifting": lambda time, luck: 0.001 * time,
}


class StallingTrack(PacketTrack):
    """Its clock stops for a while, and is that much behind from then on."""

    async def recv(self):
        packet, resumes = await super().recv(), TROUBLE_ENDS - 1
        while resumes - STALL < packet.pts * packet.time_base <= resumes:
            packet = await super().recv()
        if packet.pts * packet.time_base > resumes:
            packet.pts -= round(STALL / packet.time_base)
        return packet


@pytest.fixture(scope="module", autouse=True)
def playing(tmp_path_factory):
    """A room for each network, and `gone` for people who never arrive or who vanish."""
    playhead, links = Playhead(), []
    data = tmp_path_factory.mktemp("trouble") / "data"
    with serve_command(data, "--no-browser", "--rooms", 8) as process, guests() as guest:
        server = Client(process.url)
        rooms = {name: server.room() for name in [*NETWORKS, "gone"]}
        guest(rooms["gone"], "Never").offer()
        links.append(Link(is_down=playhead.started.is_set))
        vanishing = guest(rooms["gone"], "Vanishing").connect(link=links[0])
        sound = {
            name: list(opus(samples.reshape(-1, 640)))
            for name, samples in scene(*TURNS, seconds=SECONDS).items()
        }
        for network, fate in NETWORKS.items():
            for name, packets in sound.items():
                luck = random.Random(name).random
                links.append(Link(lambda fate=fate, luck=luck: fate(playhead.time, luck())))
                kind = StallingTrack if network == "stalled" else PacketTrack
                track = kind("audio", packets, playhead)
                guest(rooms[network], name).connect(link=links[-1], tracks=[track])
        vanishing.start(playhead)
        yield rooms, time.monotonic() - playhead.time
        for link in links:
            vanishing.run(link.close())


@pytest.fixture(scope="module")
def server(models):
    with serving(models) as client:
        yield client


def with_candidates(*lines):
    def edit(sdp):
        added = "".join(f"{line}\r\n" for line in lines)
        return re.sub(r"(a=candidate:.*\n)+", added, sdp)

    return edit


@pytest.mark.parametrize(
    "candidates",
    [
        [],
        ["a=candidate:"],
        ["a=candidate:null"],
        ["a=candidate:1 1 udp 2113937151 0b7c2f1e-7f0e-4c0a-9d55-6f0c1a2b3c4d.local 9 typ host"],
    ],
)
def test_an_offer_with_no_usable_candidate_still_connects(server, guest, candidates):
    ana = guest(server.room(), "Ana").connect(edit=with_candidates(*candidates))
    assert ana.room.events("seat", connection="connected")


def test_the_answer_asks_for_few_packets_and_takes_only_opus(server, guest):
    ana = guest(server.room(), "Ana")
    answer = ana.offer().json()["sdp"]
    assert "a=ptime:40" in answer
    assert re.findall(r"a=rtpmap:\d+ (\w+)", answer) == ["opus"]
    assert "in Opus" in ana.offer(edit=lambda sdp: sdp.replace("opus/", "other/")).text
    many = ana.offer(edit=lambda sdp: sdp + "m=video 9 UDP/TLS/RTP/SAVPF 97\r\n" * 1000)
    assert "at most one camera" in many.text


def test_a_flood_of_packets_is_hung_up_on_and_the_others_are_heard(server, guest, monkeypatch):
    room, playhead = server.room(), Playhead()
    ana = guest(room, "Ana").connect()
    # From now on, so for Ben alone. A busy machine cannot send as many as the real limit.
    monkeypatch.setattr("hearhear.rtc.receiver.MOST_PACKETS_PER_SECOND", 100)
    flood = PacketTrack("audio", [(0, b"\x08")] * 1_000_000, playhead)
    guest(room, "Ben").connect(tracks=[flood]).start(playhead)
    room.wait_for("seat", id="Ben", connection="lost", reason=lambda why: "packets a second" in why)
    ana.say("thanks", "you")


def test_a_sender_with_ever_more_streams_is_hung_up_on(server, guest):
    room, link = server.room(), Link()
    ana = guest(room, "Ana").connect(link=link)

    async def send():
        for source in range(40):
            link.forward(RtpPacket(payload_type=96, ssrc=source).serialize())
        await link.close()

    ana.run(send())
    room.wait_for("seat", connection="lost", reason="They sent more than 32 streams.")


class Huge(VideoStreamTrack):
    async def recv(self):
        frame = av.VideoFrame(1920, 1080, "yuv420p")
        for plane in frame.planes:
            plane.update(bytes(plane.buffer_size))
        frame.pts, frame.time_base = await self.next_timestamp()
        return frame


def tiny_frames(playhead, per_second):
    codec = av.CodecContext.create("libvpx", "w")
    codec.width, codec.height, codec.pix_fmt = 16, 16, "yuv420p"
    (key,) = [*codec.encode(av.VideoFrame(16, 16, "yuv420p")), *codec.encode()]
    packets = [(number / per_second, bytes(key)) for number in range(60 * per_second)]
    return PacketTrack("video", packets, playhead)


def test_video_that_is_too_large_or_too_fast_is_ignored_and_named(server, guest, monkeypatch):
    seen = set()
    monkeypatch.setattr(Pipeline, "see", lambda _, speaker, *frame: seen.add(speaker))
    room, playhead = server.room(), Playhead()
    playhead.start()
    cameras = {"Ana": VideoStreamTrack(), "Ben": Huge(), "Cleo": tiny_frames(playhead, 400)}
    for name, camera in cameras.items():
        person = guest(room, name).connect(tracks=[PacketTrack("audio", [], playhead), camera])
        if name == "Ana":
            eventually(lambda: seen)
        else:
            fault = room.wait_for("health", id=f"camera:{name}", state="broken")
            assert "1280 by 720 pixels and 60 frames" in fault["message"]
        person.hang_up()
    assert not room.events("health", id="camera:Ana")
    assert "Ben" not in seen


@pytest.mark.parametrize("lacking", ["H264", "VP8"])
def test_a_camera_that_is_off_is_not_decoded_and_comes_back_with_a_keyframe(
    server, guest, monkeypatch, lacking
):
    seen, room = [], server.room()
    monkeypatch.setattr(Pipeline, "see", lambda _, speaker, time, picture: seen.append(picture))
    ana = guest(room, "Ana").connect(camera=True, edit=lambda sdp: sdp.replace(lacking, "other"))
    assert eventually(lambda: seen)[0]().shape == (480, 640, 3)
    room.tell("devices", ana.token, speaker="Ana", muted=False, camera=False)
    seen.clear()
    time.sleep(0.3)
    assert not seen
    room.tell("devices", ana.token, speaker="Ana", muted=False, camera=True)
    eventually(lambda: seen)


def test_a_socket_that_sends_too_much_or_too_often_is_closed(server):
    room = server.room()
    for messages, code in (["x" * 200_000], "1009"), ([""] * 5000, "1013.*50 messages a second"):
        with room.socket("events", room.facilitator) as events:
            with suppress(ConnectionClosedError):
                for message in messages:
                    events.send(message)
            with pytest.raises(ConnectionClosedError, match=code):
                list(events)


def test_a_meeting_past_the_limit_is_refused_and_leaves_nothing(models, monkeypatch):
    monkeypatch.setattr(meetings, "MOST_MEETINGS", 1)
    with serving(models) as server:
        first, second = server.room(), server.room()
        first.seat("Ana")
        assert "1 meetings running" in second.ask_for_seat("Ben").text
        assert second.meeting() is None
        first.end()
        eventually(lambda: second.ask_for_seat("Ben").is_success)


def test_a_room_that_fails_resumes_with_its_history_and_the_other_goes_on(
    server, guest, monkeypatch
):
    failing, other = server.room(retention_days=0), server.room()
    ana, ben = guest(failing, "Doomed").connect(), guest(other, "Ben").connect()
    said, hear = ana.say("disagree", "disagree"), Pipeline.hear

    def fail(pipeline, *burst):
        if "Doomed" in burst[0]:
            raise RuntimeError
        hear(pipeline, *burst)

    with failing.socket("events", failing.facilitator) as dashboard:
        ana.queue("proposal")
        cut_off = failing.wait_for("utterance", start=lambda start: start > said["end"])
        with monkeypatch.context() as fault:
            fault.setattr(Pipeline, "hear", fail)
            while (event := receive(dashboard))["id"] != "room":
                pass
        while (mended := receive(dashboard))["id"] != "room":
            pass
        assert (event["state"], mended["state"]) == ("broken", "ok")
    assert failing.events("gap", kind="outage", end=bool)
    assert failing.events("utterance", id=cut_off["id"], final=True)
    failing.wait_for("participant", present=False)
    ana.connect()
    failing.tell("pin", statement=said["id"])
    guest(failing, "Cleo").connect()
    failing.tell("answer", speaker="Cleo", statement=said["id"], label="support")
    failing.wait_for("statement", supporters=["Cleo"])
    assert not other.events("health", id="room")
    ben.say("thanks", "you")


def test_a_stalled_dashboard_slows_nobody_and_is_dropped_and_then_catches_up(
    server, monkeypatch, caplog
):
    monkeypatch.setattr(sockets, "STALLED_SECONDS", 0.5)
    room = server.room()
    room.seat("Ana")
    with socket.socket() as narrow, room.socket("events", room.facilitator) as lively:
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 200)  # for a small send buffer too
        narrow.connect(("127.0.0.1", server.port))
        url = f"ws://127.0.0.1:{server.port}/api{room.path}/events"
        with connect(url, sock=narrow, max_queue=1) as stalled:
            stalled.send(json.dumps({"token": room.facilitator}))
            seen = [receive(stalled)]
            for number in range(1000):
                room.tell("ask", text=f"{number} " + "\N{BALLOT BOX WITH BALLOT}" * 990)
                while not receive(lively).get("text", "").startswith(f"{number} "):
                    pass
                if "stopped reading" in caplog.text:
                    break
            with pytest.raises(ConnectionClosedError):
                seen += map(json.loads, stalled)
    with (
        room.socket("events", room.facilitator, after=seen[-1]["seq"]) as again,
        room.socket("events", room.facilitator) as fresh,
    ):
        seen, whole = [*seen, receive(again)], [receive(fresh)]
        room.tell("end")  # until then, the questions' estimates may still be coming
        seen += map(json.loads, again)
        whole += map(json.loads, fresh)
    assert {(e["type"], e["id"]): e for e in seen} == {(e["type"], e["id"]): e for e in whole}


@dataclass(frozen=True)
class SlowModels(Models):
    """With one thread, they just keep up with one person who keeps saying "thank you"."""

    def reader(self, *, live):
        read = super().reader(live=live)

        def read_slowly(request):
            time.sleep(len(line("thanks")) / 16_000 + 3 * PAUSE)
            return read(request)

        return read_slowly


def test_at_twice_its_capacity_the_server_refuses_new_rooms_and_recovers(models, guest):
    slow = SlowModels(models.bundle, "en", None, Workers(1), models.device)
    with serving(slow) as server:
        rooms = [server.room(), server.room()]
        talkers = [guest(room, "Ana").connect() for room in rooms]
        while (refusal := (late := server.room()).ask_for_seat("Ben")).is_success:
            late.end()
            time.sleep(0.2)
            for talker in talkers:
                if not talker.microphone.waiting:
                    talker.queue("thanks", PAUSE)
        assert refusal.status_code == 409
        assert "busy with other meetings" in refusal.text
        assert late.meeting() is None
        rooms[0].seat("Cleo")  # a meeting that is running still takes people
        eventually(lambda: late.ask_for_seat("Ben").is_success)
        for room, talker in zip(rooms, talkers, strict=True):
            eventually(
                lambda room=room, talker=talker: (
                    len(room.events("utterance", final=True, text=bool)) >= talker.lines
                )
            )


def span(room, speaker, origin):
    said = room.events("utterance", speaker=speaker, text=bool)
    offset = room.began() - origin
    return min(u["start"] for u in said) + offset, max(u["end"] for u in said) + offset


@pytest.mark.parametrize("network", NETWORKS)
def test_words_keep_their_times_and_responses_their_statements(playing, network):
    rooms, origin = playing
    time.sleep(max(origin + SECONDS - time.monotonic(), 0))
    both = rooms[network], rooms["clean"]
    for room in both:
        eventually(lambda room=room: not room.events("utterance", final=False))
    room = rooms[network]
    for speaker, start, _ in TURNS:
        clean = span(rooms["clean"], speaker, origin)
        assert clean[0] == pytest.approx(start, abs=0.3)
        assert span(room, speaker, origin) == pytest.approx(clean, abs=0.2)
    hers = room.events("utterance", speaker="Ana", text=bool)
    heard, spoken = (set(words_by_speaker(each.events())["Ana"].split()) for each in both)
    assert "september" in spoken
    assert len(heard & spoken) >= 0.75 * len(spoken)
    stance = room.wait_for("stance", speaker="Ben", label="support", final=True)
    assert stance["statement"] in {each["id"] for each in hers}
    assert not room.events("health", id=lambda id: id.startswith("microphone"), state="broken")
    # Before the scene begins and once it is over, every device sends nothing.
    trouble_ends = TROUBLE_ENDS - (room.began() - origin)
    during = {"start": lambda at: at < trouble_ends, "end": lambda at: at and at > trouble_ends - 3}
    lost = room.events("gap", speaker="Ana", **during)
    if network not in ("jitter", "a tenth lost"):  # these lose about as much as is worth a note
        assert bool(lost) == (network in ("a burst lost", "quiet", "stalled"))


@pytest.mark.parametrize(("name", "why"), [("Never", "never reached"), ("Vanishing", "Nothing")])
def test_someone_who_never_arrives_or_vanishes_frees_their_seat_with_a_reason(playing, name, why):
    rooms, _ = playing
    assert why in rooms["gone"].wait_for("seat", id=name, connection="lost", reason=bool)["reason"]
