"""A real Ray cluster of two nodes, in a network namespace that has only loopback."""

import json
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from tests.browser.machines import Machine, needs
from tests.scenes import AGREEMENT, latest, scene, words_by_speaker, write_folder
from tests.web.guests import guests
from tests.web.servers import (
    ENVIRONMENT,
    HEARHEAR,
    PATIENCE,
    Client,
    Room,
    eventually,
    metric,
    run_command,
    running,
    serve_command,
    serving,
)

TOKEN = {"HEARHEAR_CLUSTER_TOKEN": "a secret that is long enough"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    data = tmp_path_factory.mktemp("cluster") / "data"
    options = "--no-browser", "--cluster", "local", "--cores", 2
    with (
        closing(Machine()) as machine,
        machine.entered(),
        serve_command(data, *options, **TOKEN) as front,
        running("worker", "local", "--cores", 2, until="Lending", **TOKEN) as member,
    ):
        server = Client(front.url)
        eventually(lambda: count(server, "hearhear_workers") == 2)
        nodes = [psutil.Process(each.pid) for each in (front, member)]
        yield SimpleNamespace(server=server, data=data, nodes=nodes)
        started = [process for node in nodes for process in node.children(recursive=True)]
        assert unroutable_attempts() == 0
    assert front.returncode == 0
    assert not psutil.wait_procs(started, timeout=30)[1]
    assert not [word for word in ("Ana", "launch", *TOKEN.values()) if word in "".join(front.said)]


def count(server, name):
    return sum(sample.value for sample in metric(server, name))


def timed_by(server):
    delays = metric(server, "hearhear_delay_seconds_count")
    return {each.labels.get("worker") for each in delays if each.value}


def unroutable_attempts():
    """The kernel counts each try at an address that this namespace lacks."""
    names, values = Path("/proc/thread-self/net/snmp").read_text().splitlines()[:2]
    return int(dict(zip(names.split(), values.split(), strict=True))["OutNoRoutes"])


def feed(folder, server, rooms):
    command = *HEARHEAR, "feed", folder, "--server", server.url, "--rooms", str(rooms)
    return subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)


def labels(events):
    stances = [each for each in latest(events, "stance") if each["label"] != "neutral"]
    # A pause of about 300 ms may or may not part one answer into two.
    return {(each["speaker"], each["label"]) for each in stances}


@needs("ip")
def test_rooms_agree_with_one_process_and_outlive_their_actor(cluster, models, tmp_path):
    short = write_folder(tmp_path / "short", scene(*AGREEMENT))
    # Its silence lasts however slow the machine is, and the test ends the meetings itself.
    long = write_folder(tmp_path / "long", scene(*AGREEMENT, seconds=2 * PATIENCE))
    with ExitStack() as stack:
        guest = stack.enter_context(guests())
        fed = stack.enter_context(feed(long, cluster.server, rooms=2))
        stack.callback(fed.terminate)
        alone = stack.enter_context(feed(short, stack.enter_context(serving(models)), rooms=1))
        seen = []
        while len({each["room"] for each in seen if each.get("supporters")}) < 2:
            seen.append(json.loads(fed.stdout.readline()))
        rooms = [Room(cluster.server, each) for each in cluster.server.ok("GET", "/rooms")]
        for room in rooms:
            room.wait_for("utterance", final=True, text=lambda text: "idea" in text)
            eventually(lambda room=room: not room.events("stance", final=False))
        before = [room.events("utterance", final=True, text=bool) for room in rooms]
        eventually(lambda: timed_by(cluster.server) == {None, "1", "2"})
        family = cluster.nodes[1].children(recursive=True)
        (actor,) = (each for each in family if each.name().startswith("ray::Worker"))
        actor.kill()
        (moved,) = eventually(lambda: [r for r in rooms if r.events("health", id="room")])
        mended = moved.wait_for("health", id="room", state="ok")["seq"]
        for name in "Ana", "Ben":
            moved.wait_for("seat", id=name, connection="connected", seq=lambda seq: seq > mended)
        for cleo in [guest(room, "Cleo").connect() for room in rooms]:
            cleo.queue("disagree")
        for room in rooms:
            room.wait_for("utterance", speaker="Cleo", final=True, text=lambda t: "agree" in t)
            room.end()
        last = {room.hosted["id"]: room.events()[-1]["seq"] for room in rooms}
        while {each["room"]: each["seq"] for each in seen} != last:
            seen.append(json.loads(fed.stdout.readline()))
        expected = list(map(json.loads, alone.stdout))
    assert alone.returncode == 0

    assert ("Ben", "support") in labels(expected)
    for room, earlier in zip(rooms, before, strict=True):
        events = [each for each in seen if each["room"] == room.hosted["id"]]
        stored = room.events()
        assert [each["seq"] for each in events] == sorted({each["seq"] for each in events})
        assert all(each in stored for each in earlier)
        assert bool(room.events("health", id="room")) == (room is moved)
        assert len(cluster.server.ok("GET", f"{room.path}/meetings")) == 1
        for whole in events, stored:
            view = [each for each in whole if each.get("speaker") != "Cleo"]
            assert words_by_speaker(view) == words_by_speaker(expected)
            assert labels(view) == labels(expected)


@needs("ip")
def test_a_room_is_refused_when_every_place_is_taken(cluster):
    server = cluster.server
    eventually(lambda: count(server, "hearhear_workers") == 2)  # with the dead one replaced
    *rooms, late = (server.room() for _ in range(int(count(server, "hearhear_room_places")) + 1))
    for room in rooms:
        room.seat("Ana")
    refusal = late.ask_for_seat("Ana")
    assert (refusal.status_code, late.meeting()) == (409, None)
    assert "no capacity" in refusal.text
    for room in rooms:
        room.end()
    late.seat("Ana")
    late.end()


@needs("ip")
def test_an_actor_records_into_the_shared_folder_and_refuses_as_a_room_does(cluster):
    room = cluster.server.room(recording=True)
    with guests() as guest:
        ana = guest(room, "Ana", recording=True).connect()
        (sound,) = eventually(lambda: list(cluster.data.rglob("*.wav")))
        assert not sound.stat().st_mode & 0o077
        assert room.command("end", ana.token).status_code == 403
        assert room.command("remove", speaker="Zoe").json()["detail"].startswith("Nobody called")
        room.seat("Ana", earlier_token=ana.token)
        room.end()
    assert not list(cluster.data.rglob("*.wav"))


@needs("ip")
def test_ray_listens_on_loopback_alone_and_wants_its_token(cluster):
    family = [each for node in cluster.nodes for each in (node, *node.children(True))]
    listening = {each.laddr.ip for each in psutil.net_connections() if each.status == "LISTEN"}
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert not [each for each in family if "dashboard.py" in " ".join(each.cmdline())]
    stranger = run_command("worker", "local", HEARHEAR_CLUSTER_TOKEN="another secret, as long")
    assert stranger.returncode == 1
    assert "Error: The cluster refused the token" in stranger.stderr


def test_a_cluster_is_refused_on_a_machine_with_a_public_address(monkeypatch):
    from hearhear.rooms.cluster import node

    monkeypatch.setattr(node, "_public_addresses", lambda: ["its public one"])
    node.check_address("127.0.0.1", 0)
    with pytest.raises(node.UserError, match="public address, its public one"):
        node.check_address("127.0.0.2", 0)
    with pytest.raises(node.UserError, match="not private"):
        node.check_address("0.0.0.0", 0)
