"""Chromium with fake devices, and the steps that people take in it."""

import shutil
import warnings

import numpy as np
from playwright.sync_api import expect

from hearhear.signals import SAMPLE_RATE
from tests.scenes import ROOT, line, scene, write_folder
from tests.web.servers import PATIENCE

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1366, "height": 720}
LOOPBACK = "--allow-loopback-in-peer-connection"
GRANTED = "--use-fake-ui-for-media-stream"
DEVICES = "--use-fake-device-for-media-stream"
KEEP_SOUND = "const Plain = Audio; Audio = function (url) { return window.sound = new Plain(url); }"

# Lets a test look at the connections and tracks that the page makes.
SPY = """
window.peers = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(settings) { super(settings); peers.push(this); }
};
"""

_OFFLINE = (
    "--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.77.*",
    "--no-proxy-server",
)

# Describing each node that passes, and sending it here, takes longer than the checks do.
_VIOLATIONS = """async (rules) =>
  (await axe.run({ ...rules, resultTypes: ["violations"] })).violations"""

expect.set_options(timeout=PATIENCE * 1000)


class Browsers:
    """Any script error or blocked request in one of its pages fails the test."""

    def __init__(self, playwright, folder):
        self._playwright, self._folder = playwright, folder
        self._open, self.errors = [], []

    def launch(
        self, flags=(LOOPBACK, GRANTED, DEVICES), says=None, program=CHROMIUM, aloud=False, pause=2
    ):
        """Its microphone repeats the line that it `says`, with pauses."""
        seconds = np.ceil(len(line(says)) / SAMPLE_RATE + pause) if says else 1
        turns = [("voice", 1, says)] if says else []
        microphone = scene(*turns, seconds=seconds, silent=["voice"])
        folder = write_folder(self._folder / f"browser-{len(self._open)}", microphone)
        arguments = [*_OFFLINE, *flags, f"--use-file-for-fake-audio-capture={folder / 'voice.wav'}"]
        options = {"args": arguments, "ignore_default_args": ["--mute-audio"] * aloud}
        self._open.append(self._playwright.chromium.launch(executable_path=program, **options))
        return self._open[-1]

    def page(self, url, browser=None, script="", **context):
        browser = browser or (self._open[0] if self._open else self.launch())
        page = browser.new_context(**context).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(script)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.goto(url)
        return page

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def close(self):
        for browser in self._open:
            browser.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def join(page, name, camera=False):
    page.get_by_label("Microphone level").wait_for()
    if not camera:
        picker = page.get_by_role("combobox", name="Camera")
        if picker.count():
            picker.select_option("none")
    page.get_by_label("Your name").fill(name)
    press(page, "Agree and join")
    expect_state(page, "Listening")
    return page


def expect_state(page, state):
    expect(page.locator(".toolbar [role=status]")).to_have_text(state)


def side(dashboard, title):
    """The names under one of the open vote's options, Abstained or Not voted."""
    sides = dashboard.locator(".vote .side", has=dashboard.locator("dt", has_text=title))
    return sides.locator("bdi")


def item(dashboard, words):
    return dashboard.locator(".item", has_text=words)


def dialog(page):
    return page.get_by_role("dialog").last


def add_item(dashboard, kind, words):
    dashboard.get_by_label("Kind of item").select_option(label=kind)
    dashboard.get_by_label("Type a note").fill(words)
    press(dashboard, "Add")
    expect(item(dashboard, words)).to_be_visible()


def line_tool(dashboard, words, tool):
    dashboard.locator(".line:not(.partial) .part", has_text=words).click()
    dashboard.locator(".line:focus-within").get_by_role("button", name=tool, exact=True).click()


def expect_accessible(page):
    if not AXE.is_file():
        warnings.warn("Accessibility was not checked: run `npm ci` for axe-core.", stacklevel=1)
        return
    page.evaluate(AXE.read_text(encoding="utf-8"))
    # A theme changes only the colours.
    for theme, rules in (
        ("light", {}),
        ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
    ):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        found = page.evaluate(_VIOLATIONS, rules)
        assert not [(each["id"], each["nodes"][0]["html"]) for each in found]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.emulate_media(color_scheme="light")
