from playwright.sync_api import expect

from hearhear.events import UNKNOWN_SPEAKER, Gaze
from tests.browser.browsers import (
    LAPTOP,
    PHONE,
    add_item,
    expect_accessible,
    expect_state,
    join,
    press,
    side,
)
from tests.browser.long_meeting import store_meeting
from tests.browser.scripted import said, seated
from tests.web.servers import ADMIN, serving

MARKUP = '<img src=x onerror="throw 1"><b>&amp;'


def open_dashboard(browsers, room, **context):
    return browsers.page(room.hosted["facilitator"]["url"], **context)


def test_a_facilitator_asks_the_room_goes_off_the_record_removes_and_ends(server, browsers, guest):
    room = server.room(name=MARKUP, seating=["Ben", "Cleo", "Dan"])
    dashboard = open_dashboard(browsers, room, viewport=LAPTOP)
    expect(dashboard.get_by_alt_text("QR code")).to_be_visible()
    phone = join(browsers.page(room.hosted["invite"]["url"], viewport=PHONE), MARKUP)
    guest(room, "Ben").connect()
    expect(dashboard.locator(".person", has_text="absent").locator(".name")).to_have_text(
        ["Cleo", "Dan"]
    )
    expect(dashboard.locator(".limits")).to_have_count(0)

    add_item(dashboard, "Proposal", MARKUP)
    press(dashboard, "Stances")
    picker = dashboard.get_by_role("group", name="Set Ben's stance")
    picker.get_by_role("button", name="Support").press("Space")
    expect(dashboard.locator(".item .mark.support.recorded")).to_contain_text("Ben")
    expect(picker.get_by_role("button", name="Support", pressed=True)).to_be_focused()
    dashboard.keyboard.press("Escape")

    press(dashboard, "Put to a vote")
    press(dashboard, "Open the vote")
    expect(side(dashboard, "Not voted")).to_have_text([MARKUP, "Ben"])
    expect(phone.locator("blockquote")).to_have_text(MARKUP)
    press(phone, "Oppose")
    expect(side(dashboard, "Against")).to_have_text([MARKUP])
    press(phone, "Abstain")
    expect(side(dashboard, "Abstained")).to_have_text([MARKUP])
    for page in dashboard, phone:
        expect(page.locator("img[src=x]")).to_have_count(0)
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect_accessible(page)

    press(dashboard, "Close the vote")
    dashboard.get_by_label("Deferred").check()
    press(dashboard, "Record the outcome")
    expect(dashboard.locator(".item .verdict")).to_contain_text("Deferred")
    press(dashboard, "More")
    dashboard.get_by_role("slider").press("ArrowRight")
    room.wait_for("chair", sensitivity=0.6)
    dashboard.keyboard.press("Escape")
    press(dashboard, "Go off the record")
    expect_state(phone, "Off the record")

    press(dashboard, f"Remove {MARKUP}")
    press(dashboard, "Remove")
    expect(phone.locator("h1")).to_have_text("The facilitator removed you")
    expect(dashboard.locator(".person:focus-within")).to_contain_text("removed")
    press(dashboard, "End")
    press(dashboard, "End meeting")
    expect_state(dashboard, "Ended")
    room.seat("Ana")
    dashboard.get_by_role("link", name="Open it").click()  # an unsigned review stays in view
    expect_state(dashboard, "Live")
    expect(dashboard.locator(".line")).to_have_count(0)


def test_a_dashboard_catches_up_after_the_server_restarts(models, data, browsers):
    with serving(models, data) as server:
        room = server.room()
        room.seat("Ana")
        dashboard = open_dashboard(browsers, room)
        room.tell("ask", text="Before")
        expect(dashboard.locator(".line p")).to_have_text(["Before"])
    expect_state(dashboard, "Reconnecting")
    with serving(models, data, server.port) as room.client:
        room.tell("ask", text="After")
        expect(dashboard.locator(".line p")).to_have_text(["Before", "After"])
        expect_state(dashboard, "Live")


def test_a_dead_microphone_is_given_as_the_reason_for_no_answer(
    server, browsers, guest, monkeypatch
):
    monkeypatch.setattr("hearhear.audio.microphones._DEAD_SECONDS", 1)
    room = server.room()
    ana = guest(room, "Ana").connect()
    guest(room, "Ben").connect().microphone.hiss = 0
    room.tell("ask", text="Shall we?")
    dashboard = open_dashboard(browsers, room)
    expect(dashboard.locator(".vote .mark.silent")).to_have_text(["Ana", "Ben(no sound)"])
    expect(dashboard.locator(".person", has_text="Ben")).to_contain_text("no sound")
    expect(dashboard.locator(".prompt.fault", has_text="Ben")).to_contain_text("microphone")
    ana.hang_up()
    expect(dashboard.locator(".prompts")).to_contain_text("Ana is offline. Their browser closed")


def test_speech_with_no_clear_owner_is_shown_once_live_and_in_playback(server, browsers):
    facts = [
        *seated("Ana", "Ben", "Cleo"),
        *said(1, UNKNOWN_SPEAKER, "I think we should move the launch to September."),
        *said(6, UNKNOWN_SPEAKER, "Yes, that is a good idea."),
    ]
    store_meeting(room := server.room(), facts, seconds=10)
    dashboard = open_dashboard(browsers, room, viewport=LAPTOP)

    def expect_it_once():
        for word in "September", "idea":
            line = dashboard.locator(".line:not(.partial)", has_text=word)
            expect(line).to_contain_text([UNKNOWN_SPEAKER])
            expect(line).to_have_count(1)
        expect(dashboard.locator(".person .name")).to_have_text(["Ana", "Ben", "Cleo"])
        expect(dashboard.locator(".timeline")).to_contain_text("Unknown")

    expect_it_once()
    expect_accessible(dashboard)
    room.end()
    dashboard.goto(
        f"{server.url}/dashboard.html#room={room.hosted['id']}&token={ADMIN}&meeting={room.meeting()['id']}&view=playback"
    )
    expect(dashboard.get_by_label("Position")).to_be_visible()
    expect_it_once()


def test_the_facilitator_seats_people_by_keyboard_and_sees_who_looks_at_whom(
    server, browsers, guest
):
    room = server.room(seating=["Dan"])
    looks = [("Ben", 1, "Ana"), ("Ben", 2, "Cleo"), ("Cleo", 2, "Ana")]
    store_meeting(
        room,
        [
            Gaze(id=f"{who}{at}", speaker=who, start=at, direction="left", target=whom)
            for who, at, whom in looks
        ],
        seconds=5,
    )
    for name in "Ana", "Ben", "Cleo":
        guest(room, name).connect(camera=name == "Ben")
    dashboard = open_dashboard(browsers, room, viewport=LAPTOP)
    press(dashboard, "More")
    dashboard.get_by_role("button", name="Seating and gaze").press("Enter")
    expect(dashboard.locator(".seating .look")).to_have_text(["", "looking at Cleo", ""])
    dashboard.get_by_role("button", name="Move Ana down").focus()
    for key in "Enter", "Enter":
        dashboard.keyboard.press(key)
    expect(dashboard.get_by_role("dialog").last.get_by_role("status")).to_have_text(
        "Ana is now in seat 3."
    )
    expect_accessible(dashboard)
    for key in "Tab", "Enter":
        dashboard.keyboard.press(key)
    room.wait_for("chair", seating=["Ben", "Cleo", "Ana"])
    expect(dashboard.locator(".person .name")).to_have_text(["Ben", "Cleo", "Ana", "Dan"])
