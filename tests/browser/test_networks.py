"""Ordinary browsers, with no flag that allows loopback, on the server's computer and on others."""

import shutil
import subprocess
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.browser.browsers import DEVICES, GRANTED, expect_state, join, press
from tests.browser.machines import Machine, needs
from tests.scenes import ROOT
from tests.web.servers import Client, eventually, lan_server, serve_command, serving

pytestmark = needs("ip", "nsenter")

SERVER = "10.77.1.2"
NO_UDP = "rule add ipproto udp prohibit"
LOSE_UDP = "table cut { chain in { type filter hook input priority 0; ip protocol udp drop; }; }"


@pytest.fixture
def router():
    with closing(Machine()) as machine:
        machine.forward()
        yield machine


@pytest.fixture
def desktop(router):
    """The test itself runs on it."""
    with closing(Machine()) as machine, machine.entered():
        router.wire(machine, 1)
        yield machine


@pytest.fixture
def phone(router):
    with closing(Machine()) as machine:
        router.wire(machine, 2)
        yield machine


@pytest.fixture
def open_on(browsers, tmp_path):
    def open_invite(machine, room):
        flags = GRANTED, f"{DEVICES}=fps=3"
        browser = browsers.launch(flags, "disagree", machine.chromium(tmp_path))
        return browsers.page(room.hosted["invite"]["url"], browser, ignore_https_errors=True)

    return open_invite


def expect_heard(room, name, after=0):
    return room.wait_for(
        "utterance",
        speaker=name,
        start=lambda start: start > after,
        text=lambda text: "agree" in text,
    )


def test_chromium_reaches_a_localhost_server_whose_media_nobody_else_can(
    browsers, desktop, open_on, models
):
    with serving(models) as server:
        room = server.room()
        join(open_on(desktop, room), "Ana")
        expect_heard(room, "Ana")
        for each in psutil.Process().net_connections("udp"):
            assert each.laddr.ip == "127.0.0.1" or each.raddr.ip == SERVER


@needs("firefox-esr", "geckodriver", "nft")
def test_firefox_joins_a_localhost_room_follows_a_cut_votes_and_shows_the_dashboard(
    browsers, desktop, open_on, models
):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("media.navigator.permission.disabled", True)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with serving(models) as server, webdriver.Firefox(options, service) as firefox:

        def find(path):
            return eventually(lambda: firefox.find_elements(By.XPATH, path))[0]

        room = server.room(kind="remote")
        firefox.set_window_size(450, 800)
        firefox.get(room.hosted["invite"]["url"])
        find("//input[@name='name']").send_keys("Fay")
        find("//button[.='Agree and join' and not(@disabled)]").click()
        find("//*[@role='status' and .='Listening']")
        ana = join(open_on(desktop, room), "Ana", camera=True)
        eventually(lambda: ana.locator(".tile:not(.own) video").evaluate("each => each.videoWidth"))
        eventually(lambda: find("//*[@class='tile']/video").get_property("videoWidth"))
        room.wait_for("seat", id="Fay", connection="connected", camera=True)
        find("//li[.='Heard by Ana']")
        expect(ana.locator(".facts")).to_contain_text("Heard by Fay")

        subprocess.run(["nft", LOSE_UDP], check=True)
        find("//*[@role='status' and .='Not heard']")
        subprocess.run(["nft", "delete table cut"], check=True)
        find("//li[.='Captioned']")
        find("//li[.='Heard by Ana']")

        room.tell("ask", text="Does Firefox work?")
        find("//button[.='Support']").click()
        room.wait_for("statement", supporters=["Fay"])
        firefox.get(room.hosted["facilitator"]["url"])
        find("//*[@class='side support']//bdi[.='Fay']")


def test_a_computer_on_no_network_is_told_to_join_one(browsers, router, open_on, models):
    with router.entered(), serving(models) as server:
        page = open_on(router, server.room())
        page.get_by_label("Your name").fill("Ana")
        press(page, "Agree and join")
        expect(page.get_by_role("alert")).to_contain_text("not on any network")


def test_plain_http_from_another_device_gets_advice(browsers, desktop, phone, open_on, data):
    with serve_command(data, "--no-browser", "--host", "0.0.0.0") as process:
        page = open_on(phone, Client(process.url).room())
        expect(page.get_by_role("alert")).to_contain_text("starts with https")
    assert "plain HTTP" in "".join(process.said)


def test_on_a_lan_blocked_media_gets_advice_and_a_dropped_network_rejoins(
    browsers, router, desktop, phone, open_on, data
):
    with lan_server(data) as server:
        room = server.room(kind="remote")
        assert server.ok("GET", f"{room.path}/invite")["reach"] == "network"
        router.ip(NO_UDP)
        page = open_on(phone, room)
        page.get_by_label("Your name").fill("Ana")
        press(page, "Agree and join")
        expect(page.get_by_role("alert")).to_contain_text("Your sound is not getting through")
        router.ip(NO_UDP.replace("add", "del"))
        expect_heard(room, "Ana")

        router.ip("link set to2 down")
        room.wait_for("seat", connection="lost")
        expect(page.get_by_role("alert")).to_contain_text("The connection dropped")
        dropped = room.meeting()
        router.ip("link set to2 up")
        expect_state(page, "Listening")
        expect_heard(room, "Ana", after=dropped["clock"])
        assert room.meeting()["id"] == dropped["id"]
        expect(page.locator("main")).to_contain_text("You were not captioned for about")

        join(open_on(router, room), "Ben")
        router.ip(f"rule add from 10.77.2.2 to {SERVER} blackhole")
        expect_state(page, "Not captioned")
        expect(page.locator(".facts")).to_contain_text("Heard by Ben")


@needs("turnserver", "nft")
def test_with_udp_blocked_media_comes_through_turn_to_the_public_address(
    browsers, router, desktop, phone, open_on, data, tmp_path
):
    """The router runs coturn, and forwards only the media ports of a public address."""
    coturn = [
        *("turnserver", "-c", ROOT / "deploy" / "turnserver.conf", "--realm=test"),
        *("--listening-ip=10.77.2.1", "--relay-ip=10.77.1.1", "--allowed-peer-ip=10.77.1.99"),
        *("--static-auth-secret=sesame", f"--pidfile={tmp_path}/pid", f"--userdb={tmp_path}/users"),
    ]
    nat = (
        "table ip nat { chain out { type nat hook output priority -100; "
        f"ip daddr 10.77.1.99 udp dport 50000-50009 dnat to {SERVER}; }}; }}"
    )
    phone.ip("rule add ipproto udp to 10.77.0.0/16 prohibit")
    with router.entered():
        subprocess.run(["nft", nat], check=True)
        relay = subprocess.Popen(coturn, stdout=subprocess.DEVNULL)
    options = "--media-ports", "50000-50009", "--public-address", "10.77.1.99"
    turn = "--turn", "turn:10.77.2.1?transport=tcp"
    try:
        with lan_server(data, *options, *turn, HEARHEAR_TURN_SECRET="sesame") as server:
            room = server.room()
            join(open_on(phone, room), "Ana")
            expect_heard(room, "Ana")
    finally:
        relay.kill()
        relay.wait()
