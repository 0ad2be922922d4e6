"""`serve`, `feed` and `demo`, as processes."""

import json
import re
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest

from hearhear.sources.replay import replay
from hearhear.store.catalogue import Catalogue
from hearhear.store.events import EventStore
from tests.scenes import AGREEMENT, ROOT, latest, scene, words_by_speaker, write_folder
from tests.web.servers import (
    ADMIN,
    ENVIRONMENT,
    Client,
    Room,
    eventually,
    run_command,
    running,
    serve_command,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and a shell")


def test_feed_agrees_with_replay_in_every_room(server, models, tmp_path):
    folder = write_folder(tmp_path / "meeting", scene(*AGREEMENT))
    fed = run_command("feed", folder, "--server", server.url, "--rooms", 2)
    assert fed.returncode == 0, fed.stderr
    everything = [json.loads(line) for line in fed.stdout.splitlines()]
    replayed = list(replay(folder, models, lambda *_: None))

    rooms = {event["room"] for event in everything}
    assert len(rooms) == 2
    for room in rooms:
        events = [event for event in everything if event["room"] == room]
        assert [event["seq"] for event in events] == sorted({event["seq"] for event in events})
        assert words_by_speaker(events) == words_by_speaker(replayed)
        assert supporters(events) == supporters(replayed) == {"Ana": ["Ben"]}
        spoken = [each for each in latest(events, "utterance") if each["text"]]
        assert all(each["final"] and each["received"] > each["end"] for each in spoken)
        first = next(each for each in latest(replayed, "utterance") if each["text"])
        assert spoken[0]["start"] == pytest.approx(first["start"], abs=0.4)


def supporters(events):
    statements = latest(events, "statement")
    return {each["speaker"]: list(each["supporters"]) for each in statements if each["supporters"]}


def test_feed_names_a_wrong_token_and_a_missing_server(server, tmp_path):
    folder = write_folder(tmp_path / "meeting", scene(("Ana", 0, "yes"), seconds=1))
    refused = run_command("feed", folder, "--server", server.url, HEARHEAR_ADMIN_TOKEN="wrong")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        unanswered = run_command("feed", folder, "--server", url)
    assert (refused.returncode, unanswered.returncode) == (1, 1)
    assert refused.stderr.startswith("Error: The server refused the admin token")
    assert unanswered.stderr.startswith(f"Error: No answer from {url}")


def test_a_port_in_use_is_named(server, tmp_path):
    result = run_command("serve", "--port", server.port, "--data", tmp_path / "other")
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: Port {server.port} on 127.0.0.1 is in use.")
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--media-ports", "9-1"], "9-1"),
        (["--public-url", "example.org"], "example.org"),
        (["--public-address", "here"], "here"),
        (["--stun", "example.org"], "example.org"),
        (["--turn", "turn:example.org"], "HEARHEAR_TURN_SECRET"),
        (["--cluster", "10.0.0.5"], "HEARHEAR_CLUSTER_TOKEN"),
        (["--cert", "missing.pem"], "missing.pem"),
    ],
)
def test_a_wrong_option_is_named(options, named, data):
    result = run_command("serve", "--port", 0, "--data", data, *options)
    assert result.returncode != 0
    assert named in result.stderr
    assert "Traceback" not in result.stderr


@posix_only
def test_serve_signs_in_stays_on_localhost_and_logs_no_secret(data, tmp_path, guest):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    with serve_command(data, BROWSER=str(browser), HEARHEAR_ADMIN_TOKEN="") as process:
        client = Client(process.url)
        link = eventually(lambda: opened.exists() and opened.read_text().strip())
        ticket = {"ticket": link.partition("#ticket=")[2]}
        token = client.ok("POST", "/sign-in", None, ticket)["token"]
        assert token == (data / "admin-token").read_text()
        assert client.request("POST", "/sign-in", None, ticket).status_code == 401

        room = client.room(token)
        ana = guest(room, "Anastasia")
        ana.offer(camera=True).raise_for_status()
        sockets = psutil.Process(process.pid).net_connections()
        assert socket.SOCK_DGRAM in {each.type for each in sockets}
        if sys.platform == "linux":  # one process needs no Ray
            assert not [m for m in psutil.Process(process.pid).memory_maps() if "/ray/" in m.path]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert process.returncode == 0
    for secret in token, room.invite, ana.token, "Anastasia":
        assert secret not in "".join(process.said)
    assert not [path for path in [data, *data.rglob("*")] if path.stat().st_mode & 0o077]


@posix_only
def test_after_a_kill_what_was_seen_is_there_and_people_rejoin_the_same_meeting(data, guest):
    with serve_command(data, "--no-browser") as process:
        room = Client(process.url).room()
        ana = guest(room, "Ana").connect()
        said, meeting = ana.say("disagree", "disagree"), room.meeting()
        seen = [event for event in room.events() if event["type"] in ("utterance", "importance")]
        process.send_signal(signal.SIGKILL)
    with serve_command(data, "--no-browser") as process:
        room.client = Client(process.url)
        assert all(event in room.events() for event in seen if event.get("final", True))
        later = ana.connect().say("thanks", "you")
        assert room.meeting()["id"] == meeting["id"]
        assert later["start"] > said["end"]
        assert later["seq"] > said["seq"]
        room.tell("pin", statement=said["id"])
        guest(room, "Ben").connect()
        room.tell("answer", speaker="Ben", statement=said["id"], label="oppose")
        room.wait_for("statement", opponents=["Ben"])
        room.tell("reword", ana.token, utterance=said["id"], text="")
        room.wait_for("utterance", id=said["id"], text="")


@posix_only
def test_a_server_that_freezes_and_is_then_stopped_mid_sentence_keeps_every_word(data, guest):
    with serve_command(data, "--no-browser") as process:
        room = Client(process.url).room(recording=True)
        ana = guest(room, "Ana", recording=True).connect()
        ana.queue("proposal")
        began = room.wait_for("utterance")["start"]
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        process.send_signal(signal.SIGCONT)
        eventually(lambda: len(ana.microphone.waiting) < 70)  # she is at her last word
    assert process.returncode == 0
    with closing(Catalogue(data)) as catalogue:
        meeting = catalogue.latest(room.hosted["id"])
        with closing(EventStore(catalogue, meeting)) as archive:
            events = archive.load().events()
    assert not meeting.ended
    assert "move the launch to september because the battery" in words_by_speaker(events)["Ana"]
    assert max(each["end"] for each in latest(events, "utterance")) - began < 5
    assert list(data.rglob("*.wav"))
    assert not [path for path in [data, *data.rglob("*")] if path.stat().st_mode & 0o077]


def test_lan_makes_a_certificate_that_feed_can_trust(data, tmp_path):
    with serve_command(data, "--no-browser", "--lan", "--host", "127.0.0.1") as process:
        trust = ssl.create_default_context(cafile=data / "certificate.pem")
        assert process.url.startswith("https://")
        assert Client(process.url, trust).room().hosted["invite"]["url"].startswith(process.url)
        folder = write_folder(tmp_path / "meeting", scene(("Ana", 0, "yes"), seconds=1))
        fed = run_command(
            "feed", folder, "--server", process.url, SSL_CERT_FILE=str(data / "certificate.pem")
        )
        assert fed.returncode == 0, fed.stderr


def test_the_subscriber_in_the_docs_works(server, guest):
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    room = server.room()
    command = sys.executable, "-u", "-c", script, room.hosted["facilitator"]["url"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT | {"no_proxy": "*"}
    ) as subscriber:
        guest(room, "Ana").connect()
        room.tell("ask", text="Shall we?")
        asked = room.wait_for("utterance", text="Shall we?")["id"]
        room.tell("answer", speaker="Ana", statement=asked, label="support")
        assert subscriber.stdout.readline() == f"Ana support {asked}\n"
        room.end()
    assert subscriber.returncode == 0


def test_the_demo_is_labelled_plays_live_and_keeps_nothing(tmp_path):
    options = "--no-browser", "--port", 0
    with running("demo", *options, until="Join in", XDG_DATA_HOME=str(tmp_path)) as process:
        link = urlsplit(next(line for line in process.said if "Dashboard" in line).split()[-1])
        (room_id,), (token,) = parse_qs(link.fragment).values()
        client = Client(f"http://{link.netloc}")
        assert "synthetic voices" in client.ok("GET", f"/rooms/{room_id}", token)["name"]
        assert client.request("GET", "/rooms", ADMIN).status_code == 401
        room = Room(
            client, {"id": room_id} | {k: {"token": token} for k in ("invite", "facilitator")}
        )
        with room.socket("events", token) as events:
            assert any("morning" in message for message in events)
    assert process.said[0].startswith("Starting the demo")
    assert process.returncode == 0
    assert "Traceback" not in "".join(process.said)
    assert not list(tmp_path.iterdir())
