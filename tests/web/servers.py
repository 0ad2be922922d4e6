"""Real servers to test against: in a thread with the shared models, or as `hearhear serve`."""

import asyncio
import json
import os
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from hearhear.rtc.ice import MediaNetwork
from hearhear.store.catalogue import Catalogue
from hearhear.web.access import Gate
from hearhear.web.app import create_app
from hearhear.web.messages import Limits
from hearhear.web.policy import Policy
from hearhear.web.server import listen, url_of, web_server

ADMIN = "the-admin-token"
PATIENCE = 90
HEARHEAR = sys.executable, "-m", "hearhear"
ENVIRONMENT = os.environ | {"HEARHEAR_ADMIN_TOKEN": ADMIN}


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Client:
    def __init__(self, url, verify=True):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE, verify=verify)

    def request(self, method, path, token=ADMIN, body=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.request(method, f"/api{path}", headers=headers, json=body)

    def ok(self, *request):
        response = self.request(*request)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def room(self, token=ADMIN, **settings):
        return Room(self, self.ok("POST", "/rooms", token, settings))


class Room:
    def __init__(self, client, hosted):
        self.client, self.hosted = client, hosted
        self.path = f"/rooms/{hosted['id']}"
        self.invite, self.facilitator = hosted["invite"]["token"], hosted["facilitator"]["token"]

    def ask_for_seat(self, name, **consent):
        consent = {"name": name, "terms": self.hosted["terms"]} | consent
        return self.client.request("POST", f"{self.path}/seats", self.invite, consent)

    def seat(self, name, **consent):
        return self.ask_for_seat(name, **consent).raise_for_status().json()["token"]

    def command(self, type, token=None, **fields):
        command = {"type": type, **fields}
        return self.client.request("POST", f"{self.path}/commands", token or ADMIN, command)

    def tell(self, type, token=None, **fields):
        self.command(type, token, **fields).raise_for_status()

    def meeting(self):
        return self.client.ok("GET", self.path)["meeting"]

    def events(self, type=None, **fields):
        """The latest of each id whose fields have these values, or pass these tests."""
        meeting = self.meeting()
        path = meeting and f"{self.path}/meetings/{meeting['id']}/events"
        return [
            event
            for event in (self.client.ok("GET", path) if path else [])
            if type in (None, event["type"])
            and all(v(event[k]) if callable(v) else event[k] == v for k, v in fields.items())
        ]

    def wait_for(self, type, **fields):
        return eventually(lambda: self.events(type, **fields))[0]

    def began(self):
        """When its meeting's clock started, by `time.monotonic`. The quickest answer says best."""
        return -max(self.meeting()["clock"] - time.monotonic() for _ in range(10))

    def end(self):
        self.tell("end")
        eventually(lambda: (meeting := self.meeting()) is None or meeting["ended"])

    @contextmanager
    def socket(self, name, token, origin=None, **subscription):
        url = f"{self.client.url}/api{self.path}/{name}".replace("http", "ws", 1)
        with connect(url, proxy=None, origin=origin, max_queue=None) as socket:
            socket.send(json.dumps({"token": token, **subscription}))
            yield socket


def metric(client, name):
    text = client.http.get("/metrics", headers={"Authorization": f"Bearer {ADMIN}"}).text
    families = text_string_to_metric_families(text)
    return [sample for family in families for sample in family.samples if sample.name == name]


def receive(socket):
    return json.loads(socket.recv(PATIENCE))


@contextmanager
def serving(models, folder=None, port=0, ports=None, most_rooms=None, **limits):
    listener, catalogue = listen("127.0.0.1", port), Catalogue(folder)
    policy = Policy(
        url_of(listener), Limits(**limits), MediaNetwork(ports=ports), most_rooms=most_rooms
    )
    gate = Gate(catalogue, ADMIN)
    server = web_server(create_app(models, catalogue, gate, policy))
    thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])))
    thread.start()
    client = Client(policy.url)
    client.catalogue, client.gate, client.port = catalogue, gate, listener.getsockname()[1]
    try:
        client.http.get("/healthz").raise_for_status()
        yield client
    finally:
        client.http.close()
        server.should_exit = True
        thread.join()


@contextmanager
def running(*arguments, until, **environment):
    """A command, once it has printed a line with `until`. `said` holds the lines so far."""
    process = subprocess.Popen(
        [*HEARHEAR, *map(str, arguments)],
        env=ENVIRONMENT | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        process.said = []
        while not any(until in line for line in process.said):
            process.said.append(process.stdout.readline())
            assert process.said[-1], "".join(process.said)
        yield process
    finally:
        process.terminate()
        process.said += process.stdout.readlines()
        process.stdout.close()
        process.wait()


@contextmanager
def serve_command(data, *options, **environment):
    arguments = "serve", "--port", 0, "--data", data, *options
    with running(*arguments, until="Sign in", **environment) as process:
        process.url = next(line for line in process.said if "ready at" in line).split()[-1]
        yield process


@contextmanager
def lan_server(data, *options, **environment):
    with serve_command(data, "--no-browser", "--lan", *options, **environment) as process:
        yield Client(process.url, ssl.create_default_context(cafile=data / "certificate.pem"))


def run_command(*arguments, **environment):
    command = [*HEARHEAR, *map(str, arguments)]
    return subprocess.run(command, env=ENVIRONMENT | environment, capture_output=True, text=True)


def bytes_under(folder):
    found = []
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # the server has just deleted it
                found.append(Path(parent, name).read_bytes())
    return b"".join(found)
