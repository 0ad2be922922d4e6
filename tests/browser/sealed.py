"""Runs the demo and its pages, and prints as JSON each attempt to reach beyond this computer.

Run it in new network and mount namespaces. They have only loopback, and it routes every address
there, so that an attempt makes a packet that can be seen instead of failing unseen. Last, it
reaches for stand-ins that it has set up itself, to show that each way of watching works.
"""

import ipaddress
import json
import signal
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.browser.browsers import Browsers, join, press
from tests.web.servers import eventually, running

STAND_IN, STAND_IN_6 = "10.77.9.9", "fd77::9"

_EVERY_PROTOCOL, _IPV4, _IPV6, _DNS = 0x0003, 0x0800, 0x86DD, 53
_FORCED_BUFFER, _PACKET_STATISTICS = 33, (263, 6)  # Linux's, which Python does not name
# A name that a page gives to these makes no request that Playwright reports.
_SPY = """
addEventListener("securitypolicyviolation", ({ blockedURI }) => console.log("reach", blockedURI));
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(settings) {
    for (const { urls } of settings?.iceServers ?? []) console.log("reach", String(urls));
    super(settings);
  }
};
"""


class Watch:
    def __init__(self):
        self.attempts, self.packets = set(), 0
        self._tap = socket.socket(
            socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_EVERY_PROTOCOL)
        )
        self._tap.setsockopt(socket.SOL_SOCKET, _FORCED_BUFFER, 2**27)
        threading.Thread(target=self._read_packets, daemon=True).start()

    def page(self, browsers, url):
        page = browsers.page("about:blank", script=_SPY)
        page.context.on("request", lambda request: self._note_url(request.url))
        page.on("websocket", lambda opened: self._note_url(opened.url))
        page.on("console", lambda m: m.text.startswith("reach ") and self._note_url(m.text[6:]))
        page.goto(url)
        return page

    @property
    def missed(self):
        return struct.unpack("II", self._tap.getsockopt(*_PACKET_STATISTICS, 8))[1]

    def _note_url(self, url):
        if urlsplit(url).scheme != "data" and urlsplit(url).hostname != "127.0.0.1":
            self.attempts.add(f"page: {url}")

    def _read_packets(self):
        while True:
            packet, (_, protocol, *_) = self._tap.recvfrom(64)
            if protocol == _IPV4:
                to, carried, body = packet[16:20], packet[9], packet[4 * (packet[0] & 15) :]
            elif protocol == _IPV6:
                to, carried, body = packet[24:40], packet[6], packet[40:]
            else:
                continue
            self.packets += 1
            has_ports = carried in (socket.IPPROTO_TCP, socket.IPPROTO_UDP)
            if has_ports and int.from_bytes(body[2:4]) == _DNS:
                self.attempts.add("DNS")
            elif not (address := ipaddress.ip_address(to)).is_loopback:
                self.attempts.add(f"packet: {address}")


def seal(folder):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("It needs a network namespace of its own.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for family in "-4", "-6":
        subprocess.run(["ip", family, "route", "add", "local", "default", "dev", "lo"], check=True)
    # A resolver behind a Unix socket would take names out of the namespace, and out of sight.
    for name, text in {
        "resolv.conf": "nameserver 127.0.0.1",
        "nsswitch.conf": "hosts: files dns",
    }.items():
        (folder / name).write_text(f"{text}\n")
        subprocess.run(["mount", "--bind", folder / name, f"/etc/{name}"], check=True)


def attend_demo(watch, browsers):
    # Users do not tell the Hugging Face client to stay offline, so neither does this.
    with running("demo", "--port", 0, "--no-browser", until="Join in", HF_HUB_OFFLINE="0") as demo:
        links = {line.split(":")[0]: line.split()[-1] for line in demo.said if "http" in line}
        dashboard = watch.page(browsers, links["Dashboard"])
        guest = join(watch.page(browsers, links["Join in"]), "Zoe", camera=True)
        host = watch.page(browsers, links["Dashboard"].partition("dashboard")[0])
        expect(host.locator("form")).to_be_visible()
        press(dashboard, "Invite")
        expect(dashboard.get_by_alt_text("QR code")).to_be_visible()
        expect(dashboard.locator(".line:not(.partial)").first).to_be_attached()
        press(guest, "Leave")
        demo.send_signal(signal.SIGINT)
        demo.wait()  # libraries that report usage often do it as they exit
    return dashboard


def reach_for_stand_ins(watch, page):
    with socket.socket(type=socket.SOCK_DGRAM) as resolver:
        resolver.bind(("127.0.0.1", _DNS))
        look_up = "import socket; socket.getaddrinfo('stand-in.test', 80)"
        with subprocess.Popen([sys.executable, "-c", look_up]) as asking:
            resolver.recv(512)
            asking.kill()
    for family, address in (socket.AF_INET, STAND_IN), (socket.AF_INET6, STAND_IN_6):
        subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
        with socket.create_server((address, 0), family=family) as stand_in:
            socket.create_connection(stand_in.getsockname()[:2]).close()
    page.evaluate("new Image().src = 'http://stand-in.test/picture'")
    page.evaluate("void new RTCPeerConnection({iceServers: [{urls: 'stun:stand-in.test'}]})")
    eventually(lambda: page.wait_for_timeout(20) or len(watch.attempts) >= 5)


def main(folder):
    seal(folder)
    watch = Watch()
    with sync_playwright() as playwright:
        browsers = Browsers(playwright, folder)
        dashboard = attend_demo(watch, browsers)
        dashboard.wait_for_timeout(200)
        found = {"demo": sorted(watch.attempts), "packets": watch.packets, "missed": watch.missed}
        watch.attempts.clear()
        reach_for_stand_ins(watch, dashboard)
        browsers.close()
    print(json.dumps(found | {"stand-ins": sorted(watch.attempts)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
