import pytest
from playwright.sync_api import expect

from tests.browser.browsers import (
    DEVICES,
    GRANTED,
    LOOPBACK,
    PHONE,
    SPY,
    expect_accessible,
    expect_state,
    join,
    press,
)
from tests.web.servers import bytes_under, eventually, serving

SENT = """peers
  .flatMap((peer) => peer.getTransceivers())
  .filter(({ direction }) => direction === "sendonly")
  .map(({ sender: { track } }) => track && { ...track.getSettings(), enabled: track.enabled })"""
OUTBOUND = """async () => {
  const sent = {};
  for (const sender of peers.at(-1).getSenders()) {
    const stats = [...(await sender.getStats()).values()];
    const own = stats.filter(({ type }) => ["outbound-rtp", "media-source"].includes(type));
    sent[sender.track.kind] = Object.assign({}, ...own, sender.getParameters().encodings[0]);
  }
  return sent;
}"""
RECEIVED = """async (kind) => {
  const connected = peers.filter((peer) => peer.connectionState === "connected");
  const reports = await Promise.all(connected.map((peer) => peer.getStats()));
  return reports
    .flatMap((report) => [...report.values()])
    .filter((each) => each.type === "inbound-rtp" && each.kind === kind)
    .filter((each) => each.totalAudioEnergy > 0.001 || each.framesDecoded > 0).length;
}"""
GARBLED_ONCE = """
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function () {
  WebSocket.prototype.send = send;
  this.send("garbled");
};
"""
# Chromium's fake devices always include a microphone, and without them it opens real ones.
FAILING = 'navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "%s"))'


def invite(room):
    return room.hosted["invite"]["url"]


def test_nothing_is_sent_before_consent_and_recording_starts_unticked(server, browsers):
    room = server.room(recording=True, retention_days=7)
    page = browsers.page(invite(room), browsers.launch(says="agree"), SPY, viewport=PHONE)
    eventually(lambda: page.get_by_label("Microphone level").evaluate("bar => bar.value > 0.5"))
    expect(page.locator("video")).to_be_visible()
    expect(page.locator(".terms")).to_contain_text("kept for 7 days")
    expect(page.get_by_role("checkbox", checked=False)).to_have_count(2)
    expect_accessible(page)
    assert page.evaluate("peers.length") == 0
    assert room.meeting() is None

    page.get_by_label("Keep a recording").check()
    join(page, "Ana", camera=True)
    (ana,) = server.ok("GET", f"{room.path}/meetings")[0]["people"]
    assert (ana["recording"], ana["training"]) == (True, False)
    sound, picture = page.evaluate(SENT)
    assert (sound["autoGainControl"], sound["echoCancellation"]) == (False, False)
    assert picture["enabled"]
    expect(page.locator("audio")).to_have_count(0)
    eventually(
        lambda: (
            (sent := page.evaluate(OUTBOUND))["audio"]["packetsSent"] > 50
            and sent["video"].get("frameWidth")
        )
    )
    sent = page.evaluate(OUTBOUND)
    assert sent["video"]["frameWidth"] <= 320
    assert sent["video"]["maxFramerate"] == 12
    assert sent["audio"]["totalSamplesDuration"] / sent["audio"]["packetsSent"] > 0.035

    room.tell("record", on=False)
    expect_state(page, "Off the record")
    eventually(lambda: page.evaluate(SENT)[1] is None)
    assert not page.evaluate(SENT)[0]["enabled"]
    press(page, "Stop camera")
    room.wait_for("seat", camera=False)


def test_a_person_corrects_strikes_reloads_changes_tab_leaves_and_comes_back(
    server, data, browsers
):
    room = server.room()
    page = join(browsers.page(invite(room), browsers.launch(says="disagree")), "Ana")
    page.get_by_role("button", name="Correct or strike").first.wait_for()
    press(page, "Mute")
    room.wait_for("seat", muted=True)
    page.get_by_role("button", name="Correct or strike").last.click()
    page.get_by_label("What Ana said").fill("<i>Zebulon</i>")
    press(page, "Save")
    expect(page.locator(".said", has_text="<i>Zebulon</i>")).to_be_visible()

    meeting = room.meeting()["id"]
    page.reload()
    expect_state(page, "Muted")
    page.get_by_role("button", name="Zebulon").click()
    press(page, "Strike it")
    press(page, "Strike for good")
    expect(page.locator("main")).not_to_contain_text("Zebulon")
    assert b"Zebulon" not in bytes_under(data)

    with page.expect_popup() as duplicated:
        page.evaluate("open(location.href)")
    expect(page.locator("main")).to_contain_text("another tab")
    page = duplicated.value
    expect_state(page, "Muted")

    press(page, "Leave")
    room.wait_for("seat", connection="left")
    press(page, "Join again")
    join(page, "Ana")
    assert room.meeting()["id"] == meeting
    assert [seat["id"] for seat in room.events("seat")] == ["Ana"]
    room.end()
    expect(page.locator("h1")).to_have_text("The meeting has ended")


def test_a_page_rejoins_by_itself_when_the_server_is_back(models, data, browsers):
    with serving(models, data) as server:
        room = server.room()
        page = join(browsers.page(invite(room)), "Ana")
    expect(page.get_by_role("alert")).to_contain_text("The connection dropped")
    with serving(models, data, server.port) as room.client:
        expect_state(page, "Listening")
        room.wait_for("seat", id="Ana", connection="connected")


def test_a_socket_that_is_turned_away_by_mistake_removes_nobody(server, browsers):
    room = server.room()
    page = join(browsers.page(invite(room), script=GARBLED_ONCE), "Ana")
    room.tell("ask", text="Still here?")
    expect(page.locator("blockquote")).to_have_text("Still here?")


def test_beside_a_call_the_page_and_its_title_say_that_it_still_listens(server, browsers):
    page = join(browsers.page(invite(server.room(kind="beside_call"))), "Ana")
    expect(page.locator("main")).to_contain_text("Muting in your call does not mute you here")
    expect(page).to_have_title("● Listening, even if your call is muted · hearhear")
    press(page, "Mute")
    expect(page).to_have_title("Muted · hearhear")


def test_in_a_remote_room_people_see_each_other_while_words_only_hides_them_from_the_server(
    server, browsers
):
    room = server.room(kind="remote", words_only=True)
    browser = browsers.launch((LOOPBACK, GRANTED, f"{DEVICES}=fps=3"), says="agree")
    pages = [
        join(browsers.page(invite(room), browser, SPY), name, camera=name == "Ana")
        for name in ("Ana", "Ben", "Cleo")
    ]
    ana, ben, cleo = pages
    for page in pages:
        eventually(lambda page=page: page.evaluate(RECEIVED, "audio") == 2)
    eventually(lambda: cleo.evaluate(RECEIVED, "video") == 1)
    eventually(lambda: cleo.locator("video").evaluate("video => video.videoWidth"))
    (sound,) = ana.evaluate(SENT)
    assert sound["echoCancellation"]
    assert not room.events("seat", camera=True)

    expect(ana.locator(".facts")).to_contain_text("Heard by Ben and Cleo")

    ben.reload()
    eventually(lambda: ben.evaluate(RECEIVED, "audio") == 2)
    press(ana, "Leave")
    expect(cleo.locator(".caption")).to_have_text(["Cleo (you)", "Ben"])
    expect_accessible(cleo)


@pytest.mark.parametrize(
    ("answer", "script", "advice"),
    [
        (f"{GRANTED}=deny", "", "Your microphone is blocked"),
        (GRANTED, FAILING % "NotFoundError", "No microphone was found"),
        (GRANTED, FAILING % "NotReadableError", "Another program may be using it"),
    ],
    ids=["denied", "missing", "busy"],
)
def test_a_microphone_that_cannot_be_had_gets_advice(server, browsers, answer, script, advice):
    page = browsers.page(invite(server.room()), browsers.launch((DEVICES, answer)), script)
    expect(page.get_by_role("alert")).to_contain_text(advice)
    expect(page.get_by_role("button", name="Agree and join")).to_be_disabled()


def test_someone_with_no_camera_can_join(server, browsers):
    room = server.room()
    browser = browsers.launch((LOOPBACK, GRANTED, f"{DEVICES}=device-count=0"))
    join(browsers.page(invite(room), browser), "Ana", camera=True)
    room.wait_for("seat", connection="connected", camera=False)


def test_a_revoked_invite_says_so(server, browsers):
    room = server.room()
    server.ok("POST", f"{room.path}/links/invite")
    expect(browsers.page(invite(room)).locator("main")).to_contain_text(
        "Ask the host for a new one"
    )
