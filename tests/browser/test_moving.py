"""A room's process dies without hanging up on anyone."""

from contextlib import closing

import psutil

from tests.browser.browsers import expect_state, join
from tests.browser.machines import Machine, needs
from tests.web.servers import Client, eventually, serve_command

# The page must go by what the server says, because a browser takes many seconds to notice.
UNAWARE = """
const { get } = Object.getOwnPropertyDescriptor(RTCPeerConnection.prototype, "connectionState");
Object.defineProperty(RTCPeerConnection.prototype, "connectionState", {
  get() { return get.call(this).replace(/disconnected|failed/, "connected"); },
});
"""


def shows(dashboard, room, id):
    """Whether the page has the line's present words, since a final caption may be read again."""
    (said,) = room.events("utterance", id=id)
    return said["text"] in dashboard.locator(f"#line-{id}").text_content()


@needs("ip", "nsenter")
def test_the_pages_go_on_with_the_same_meeting(data, browsers, tmp_path):
    options = "--no-browser", "--cluster", "local", "--cores", 2
    with closing(Machine()) as machine, machine.entered(), serve_command(data, *options) as front:
        room = Client(front.url).room()
        browser = browsers.launch(says="agree", program=machine.chromium(tmp_path))
        page = join(browsers.page(room.hosted["invite"]["url"], browser, UNAWARE), "Ana")
        dashboard = browsers.page(room.hosted["facilitator"]["url"], browser)
        first = room.wait_for("utterance", final=True, text=bool)
        meeting = room.meeting()["id"]

        family = psutil.Process(front.pid).children(recursive=True)
        (actor,) = (each for each in family if each.name().startswith("ray::Worker"))
        actor.kill()
        moved = room.wait_for("health", id="room", state="ok")
        room.wait_for("seat", connection="connected", seq=lambda seq: seq > moved["seq"])
        now = room.meeting()["clock"]
        later = room.wait_for("utterance", final=True, text=bool, start=lambda at: at > now)

        expect_state(page, "Listening")
        eventually(lambda: all(shows(dashboard, room, said["id"]) for said in (first, later)))
        assert room.meeting()["id"] == meeting
