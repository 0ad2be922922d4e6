"""What the join page says when something is wrong, and what it keeps from being lost."""

from playwright.sync_api import expect

from hearhear.rtc.redundancy import Unpacker
from tests.browser.browsers import PHONE, SPY, expect_accessible, expect_state, join, press
from tests.web.servers import eventually, serving

NO_WEBSOCKETS = "window.WebSocket = class { close() {} }"
DEVICE_SPY = """
window.tracks = [];
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (wanted.video) throw new DOMException("", "NotAllowedError");
  const stream = await ask(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
window.locks = [];
navigator.wakeLock.request = async () => locks[locks.push({ released: false, release() {} }) - 1];
"""
# Some systems end no track when a headset goes, and only point "Default" somewhere else.
MOVE_DEFAULT = """async () => {
  const listed = (await navigator.mediaDevices.enumerateDevices()).map((each) => each.toJSON());
  navigator.mediaDevices.enumerateDevices = async () =>
    listed.map((each) => ({ ...each, groupId: "built in" }));
  navigator.mediaDevices.dispatchEvent(new Event("devicechange"));
}"""
# In one step, since a notice may come at any time and lengthen the page.
END_CLEARS_DOCK = """() => {
  scrollTo(0, 1e4);
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  return scrollY > 0 && box("main").bottom <= box(".dock").top + 1;
}"""
REPORTED = """async () => [...(await peers.at(-1).getStats()).values()]
  .some(({ type, kind }) => type === "remote-inbound-rtp" && kind === "audio")"""


def invite(room):
    return room.hosted["invite"]["url"]


def fact(page, text):
    return page.locator(".facts").get_by_text(text, exact=True)


def alert(page, text):
    return page.get_by_role("alert").filter(has_text=text)


def join_to_vote(page, name):
    page.get_by_label("Your name").fill(name)
    press(page, "Join to vote only")
    expect_state(page, "Voting only")
    return page


def test_a_phone_follows_what_the_server_really_receives(server, browsers):
    room = server.room(recording=True)
    page = browsers.page(invite(room), script=SPY + DEVICE_SPY, viewport=PHONE)
    page.get_by_label("Keep a recording").check()
    join(page, "Ana", camera=True)
    expect(fact(page, "Recorded")).to_be_visible()
    eventually(lambda: page.evaluate(REPORTED))
    assert "useinbandfec=1" in page.evaluate("peers.at(-1).remoteDescription.sdp")
    press(alert(page, "camera is blocked"), "Dismiss")
    expect(alert(page, "camera is blocked")).to_have_count(0)

    press(page, "Mute")
    room.wait_for("seat", muted=True)
    expect(fact(page, "Recorded")).to_have_count(0)
    refused = []
    page.route("**/commands", lambda route: refused.append(route.abort()))
    press(page, "Unmute")
    eventually(lambda: page.wait_for_timeout(20) or len(refused) > 1)
    expect_state(page, "Not heard")
    page.unroute("**/commands")
    expect_state(page, "Listening")
    room.wait_for("seat", muted=False)

    page.evaluate("peers.at(-1).getSenders()[0].replaceTrack(null)")
    expect(alert(page, "Your microphone has stopped")).to_be_visible()
    expect_state(page, "Not heard")
    room.wait_for("health", id="sound:Ana", state="broken")
    press(page, "Restart the microphone")
    expect_state(page, "Listening")
    expect(page.locator("main")).to_contain_text("You were not captioned for about")

    for unplug in "tracks.at(-1).dispatchEvent(new Event('ended'))", MOVE_DEFAULT:
        page.evaluate(unplug)
        expect_state(page, "Muted")
        expect(alert(page, "unplugged").get_by_role("combobox")).to_have_value("default")
        assert not page.evaluate("tracks.at(-1).enabled")
        press(page, "Unmute")
        expect_state(page, "Listening")

    page.evaluate("locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("locks.length") == 2

    room.tell("ask", text="A long question. " * 30)
    page.locator("blockquote").wait_for()
    page.evaluate("scrollTo(0, 1e4)")
    expect(page.locator(".toolbar [role=status]")).to_be_in_viewport(ratio=1)
    assert page.evaluate(END_CLEARS_DOCK)
    sizes = "buttons => buttons.flatMap((each) => [each.offsetWidth, each.offsetHeight])"
    assert min(page.get_by_role("button").evaluate_all(sizes)) >= 44
    expect_accessible(page)

    room.tell("record", on=False)
    expect_state(page, "Off the record")
    expect(fact(page, "Recorded")).to_have_count(0)
    press(page, "Devices")
    room.end()
    expect(page.locator("h1")).to_have_text("The meeting has ended")
    expect(page.locator("dialog")).to_have_count(0)


def test_with_no_websocket_a_page_still_votes_and_learns_that_it_was_removed(server, browsers):
    room = server.room()
    page = join(browsers.page(invite(room), script=NO_WEBSOCKETS), "Ana")
    room.tell("ask", text="Lunch?")
    press(page, "Oppose")
    room.wait_for("vote", opponents=["Ana"])
    room.tell("record", on=False)
    expect_state(page, "Off the record")
    room.tell("remove", speaker="Ana")
    expect(page.locator("h1")).to_have_text("The facilitator removed you")
    page.reload()
    expect(page.locator("h1")).to_have_text("The facilitator removed you")


def test_nobody_loses_their_name_or_their_recording_by_accident(server, data, browsers):
    room = server.room(recording=True)
    page = browsers.page(invite(room))
    page.get_by_label("Keep a recording").check()
    page.get_by_label("Your name").fill("Ana  Lee")
    page.route("**/seats", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Agree and join")
    expect(alert(page, "cannot be reached")).to_be_visible()
    join(page, "Ana  Lee")
    (recording,) = eventually(lambda: list(data.rglob("*.wav")))

    press(page, "Leave")
    press(page, "Join again")
    expect(page.get_by_label("Keep a recording")).to_be_checked()
    page.get_by_label("Keep a recording").uncheck()
    press(page, "Agree and join")
    press(page, "Cancel")
    assert recording.exists()
    press(page, "Agree and join")
    press(page, "Erase it and join")
    expect_state(page, "Listening")
    assert not recording.exists()


def test_a_voter_needs_no_device_and_keeps_a_ballot_through_a_cut(models, data, browsers):
    with serving(models, data) as server:
        room = server.room(retention_days=0)
        url = f"{invite(room)}&only=vote"
        page = browsers.page(url, script=SPY + DEVICE_SPY, viewport=PHONE)
        join_to_vote(page, "Ana")
        room.tell("ask", text="Which colour?", options=["Red", "<b>Blue</b>"], secret=True)
        page.route("**/commands", lambda route: route.abort())
        press(page, "<b>Blue</b>")
        expect(page.locator(".vote")).to_contain_text("Sending your vote")
        page.unroute("**/commands")
        expect(page.locator(".vote")).to_contain_text("Your vote is counted")
        expect_accessible(page)
        room.tell("pin", statement=None)
        expect(page.locator(".result")).to_contain_text("Red: 0 · <b>Blue</b>: 1 · Abstain: 0")
        room.tell("ask", text="Lunch?")
        page.locator("blockquote").wait_for()
    expect_state(page, "Offline")
    press(page, "Support")
    expect(page.locator(".vote")).to_contain_text("not counted yet")
    with serving(models, data, server.port):
        expect(alert(page, "lost the vote")).to_be_visible()
        expect(page.locator("blockquote")).to_have_count(0)
    assert page.evaluate("[peers.length, tracks.length]") == [0, 0]


def test_a_tab_that_is_never_repainted_hears_a_newcomer(server, browsers):
    room = server.room(kind="remote")
    ana = join(browsers.page(invite(room)), "Ana")
    ana.evaluate("window.requestAnimationFrame = () => {}")
    ben = join(browsers.page(invite(room)), "Ben")
    expect(fact(ben, "Heard by Ana")).to_be_visible()
    assert ana.evaluate("document.querySelector('audio').paused") is False
    ana.evaluate("Object.assign(document.querySelector('audio'), {play: async () => {}}).pause()")
    expect(fact(ben, "Not heard by Ana")).to_be_visible()
    expect_state(ben, "Captioned only")


def test_an_old_browser_is_told_which_ones_work(server, browsers):
    page = browsers.page(invite(server.room()), script="delete AbortSignal.timeout")
    expect(page.get_by_role("alert")).to_contain_text("Safari 16.5")


def test_chromium_sends_copies_from_which_lost_packets_are_rebuilt(server, browsers, monkeypatch):
    unpack, sent, rebuilt = Unpacker.unpack, {}, []

    def lossy(self, sequence, timestamp, red):
        *copies, own = unpack(self if sequence % 10 else Unpacker(), sequence, timestamp, red)
        sent[own[0]] = own
        rebuilt.extend(copy == sent[copy[0]] for copy in copies if copy[0] in sent)
        return [*copies, own] if sequence % 10 else []

    monkeypatch.setattr(Unpacker, "unpack", lossy)
    join(browsers.page(invite(server.room()), browsers.launch(says="agree")), "Ana")
    eventually(lambda: len(rebuilt) >= 5)
    assert all(rebuilt)
