from base64 import b64encode

from playwright.sync_api import expect

from tests.browser.browsers import (
    LOOPBACK,
    expect_accessible,
    expect_state,
    press,
)
from tests.recordings.meetings import import_folder
from tests.scenes import AGREEMENT, scene, write_folder
from tests.web.servers import ADMIN

SHARES_THE_CALL = "--auto-select-tab-capture-source-by-title=The call"
PLAYS_UNASKED = "--autoplay-policy=no-user-gesture-required"


def call_page(folder):
    write_folder(folder / "call", {"mix": sum(scene(*AGREEMENT).values())})
    sound = b64encode((folder / "call" / "mix.wav").read_bytes()).decode()
    return f'<title>The call</title><audio src="data:audio/wav;base64,{sound}"></audio>'


def share(page, hears):
    page.get_by_label("This device hears").select_option(label=hears)


def agree(page):
    page.get_by_label("has been told").check()
    press(page, "Agree and join")
    expect_state(page, "Listening")


def test_a_room_microphone_is_confirmed_shown_everywhere_and_its_voice_named(server, browsers):
    room = server.room()
    table = browsers.page(room.hosted["invite"]["url"], browsers.launch(says="proposal"))
    share(table, "Everyone in the room")
    press(table, "Agree and join")
    assert room.meeting() is None
    expect_accessible(table)
    agree(table)
    expect(table.get_by_text("A room microphone is on")).to_be_visible()
    latecomer = browsers.page(room.hosted["invite"]["url"] + "&only=vote")
    expect(latecomer.get_by_text("A room microphone is on")).to_be_visible()
    display = browsers.page(room.hosted["display"]["url"])
    dashboard = browsers.page(room.hosted["facilitator"]["url"])
    for page in display, dashboard:
        expect(page.get_by_text("Room microphone on")).to_be_visible()
    press(dashboard, "Name the voices")
    dashboard.get_by_role("combobox", name="Name for Speaker 1").fill("Ana")
    press(dashboard, "Save the name for Speaker 1")
    expect(dashboard.locator(".voices bdi")).to_have_text(["Ana"])
    expect_accessible(dashboard)
    press(table, "Leave")
    expect(dashboard.get_by_text("Room microphone on")).to_be_hidden()


def test_a_calls_tab_is_heard_without_its_picture(server, browsers, tmp_path):
    room = server.room(kind="beside_call")
    browser = browsers.launch((LOOPBACK, SHARES_THE_CALL, PLAYS_UNASKED), aloud=True)
    call = browsers.page("about:blank", browser)
    call.set_content(call_page(tmp_path))
    page = call.context.new_page()
    page.goto(room.hosted["invite"]["url"])
    share(page, "A call in another tab")
    expect(page.get_by_role("button", name="Agree and join")).to_be_disabled()
    press(page, "Share the call's tab")
    agree(page)
    room.wait_for("seat", kind="call", connection="connected", camera=False)
    call.evaluate("document.querySelector('audio').play()")
    room.wait_for("statement", speaker="Speaker 1", supporters=["Speaker 2"])
    page.reload()
    press(page, "Share the call's tab")
    expect_state(page, "Listening")


def test_an_imports_voices_are_heard_and_merged_and_a_line_is_moved(server, browsers, tmp_path):
    room = server.room(recording=True)
    mix = write_folder(tmp_path / "call", {"mix": sum(scene(*AGREEMENT).values())})
    meeting = import_folder(room, mix)[0].rpartition("/")[2]
    page = browsers.page(
        f"{server.url}/dashboard.html#room={room.hosted['id']}&token={ADMIN}&meeting={meeting}"
    )
    press(page, "Name the voices")
    press(page, "Hear Speaker 2")
    page.get_by_role("combobox", name="Name for Speaker 2").fill("Speaker 1")
    press(page, "Save the name for Speaker 2")
    with page.expect_navigation():  # as whenever a meeting has one person fewer
        press(page, "Merge")
    press(page, "Name the voices")
    expect(page.locator(".voices bdi")).to_have_text(["Speaker 1"])
    press(page, "Close")
    page.locator(".line .part", has_text="agree").first.click()
    page.get_by_role("button", name="Someone else said this").last.click()
    page.get_by_label("Someone else", exact=True).fill("Ben")
    press(page, "Move the line")
    expect(page.locator(".line .marks").first).to_contain_text("Ben")
