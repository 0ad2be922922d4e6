"""Dropping a recording on a room, playing it back, and saving its minutes."""

import re

from playwright.sync_api import expect

from tests.browser.browsers import KEEP_SOUND, PHONE, expect_accessible, line_tool, press
from tests.recordings.meetings import import_folder, write_meeting
from tests.web.servers import ADMIN


def drop(page, path):
    """As the system does it, so that the page is given a real folder."""
    page.locator(".dropzone").scroll_into_view_if_needed()
    box, browser = page.locator(".dropzone").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for type in "dragEnter", "dragOver", "drop":
        place = {"x": box["x"] + 20, "y": box["y"] + 20}
        browser.send("Input.dispatchDragEvent", {"type": type, "data": data, **place})


def test_a_folder_can_be_chosen_and_an_empty_one_is_refused(server, browsers, tmp_path):
    server.room()
    page = browsers.page(f"{server.url}/#token={ADMIN}")
    (folder := tmp_path / "Weekly").mkdir()
    drop(page, folder)
    expect(page.get_by_text("That folder has no files in it.")).to_be_visible()
    page.keyboard.press("Escape")
    (folder / "talk.txt").write_text("[Ana] 10:00:00\nShall we?\n\n[Ben] 10:00:03\nYes.\n")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a folder")
    chooser.value.set_files(folder)
    expect(page.locator(".meetings li")).to_contain_text(re.compile("Weekly.*Ana, Ben"))


def test_a_dropped_folder_is_imported_found_renamed_exported_and_erased(server, browsers, tmp_path):
    server.room()
    page = browsers.page(f"{server.url}/#token={ADMIN}")
    (broken := tmp_path / "Cleo.wav").write_text("not sound")
    page.locator("#import").set_input_files(broken)
    expect(page.locator(".jobs")).to_contain_text("Cannot read Cleo.wav")
    press(page, "Dismiss")
    drop(page, write_meeting(tmp_path / "<b>Launch"))
    expect(page.locator(".meetings li")).to_contain_text("Ana, Ben, Dan")
    expect(page.locator(".jobs li")).to_have_count(0)

    page.get_by_role("searchbox").fill("battery")
    page.keyboard.press("Enter")
    expect(page.locator(".found")).to_contain_text("Ana: ")
    expect_accessible(page)
    press(page, "Hosts")
    press(page, "Meeting")
    expect(page.get_by_role("searchbox")).to_have_value("battery")
    with page.expect_popup() as opened:
        page.locator(".found a").click()
    expect(opened.value.locator(".part.found")).to_contain_text("battery")
    opened.value.close()

    press(page, "Manage <b>Launch")
    press(page, "Data and highlights")
    with page.expect_download() as download:
        press(page, "Save")
    assert "<v Dan>" in download.value.path().read_text("utf-8")
    page.keyboard.press("Escape")

    expect_accessible(page)
    page.get_by_label("Title", exact=True).fill("September")
    press(page, "Rename")
    press(page, "Manage September")
    press(page, "Erase Dan's part")
    press(page, "Erase")
    expect(page.locator(".meetings li")).to_contain_text(re.compile("Ana, Ben(?!, Dan)"))


def test_the_panels_the_sound_and_the_picture_follow_the_playhead(server, browsers, tmp_path):
    room = server.room(recording=True)
    path, _ = import_folder(room, write_meeting(tmp_path / "launch"))
    host = browsers.page(f"{server.url}/#token={ADMIN}")
    host.context.add_init_script(KEEP_SOUND)
    with host.expect_popup() as opened:
        host.locator(".meetings a").first.click()
    page = opened.value
    press(page, "Playback")
    supporters, opponents = (page.locator(f".line .{side} bdi") for side in ("support", "oppose"))
    expect(opponents).to_have_text(["Dan"])
    expect_accessible(page)

    page.get_by_label("Position").fill("9")
    expect(supporters).to_have_text(["Ben"])
    expect(opponents).to_have_count(0)
    page.wait_for_function("() => camera.currentTime === 9 && camera.readyState > 1")

    line_tool(page, "September", "Play from here")
    expect(supporters).to_have_count(0)
    page.wait_for_function("() => !sound.paused && sound.currentTime > 1 && !camera.paused")
    page.get_by_label("Highlights only").check()
    page.get_by_label("Speed").select_option("3")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    last = server.ok("GET", f"{path}/playback")["highlights"][-1][1]
    assert last < 12
    assert page.evaluate("sound.playbackRate") == 3
    assert page.evaluate("sound.played.end(0)") < 16

    page.get_by_label("Highlights only").uncheck()
    page.get_by_label("Speed").select_option("0.75")
    page.locator(".timeline path.oppose").first.click(position={"x": 5, "y": 3})  # the first mark
    page.wait_for_function(
        "() => !sound.paused && 8.5 < sound.currentTime && sound.currentTime < 12"
    )
    press(page, "Pause")
    page.set_viewport_size(PHONE)
    expect_accessible(page)
