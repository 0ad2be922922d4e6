"""Reading, searching and correcting the talk, by pointer and by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.browsers import (
    LAPTOP,
    PHONE,
    dialog,
    expect_accessible,
    item,
    line_tool,
    press,
)
from tests.browser.long_meeting import NAMES, store_long_meeting, store_meeting
from tests.browser.scripted import planning

LONG_NAMES = [f"Alexandra Konstantinopoulou-{end}" for end in ("Smith", "Smythe", "Schmidt")]
CUT_SHORT = """() => [...document.querySelectorAll("bdi, svg text")].filter((name) => {
  const [own, frame] = [name, name.closest(".card, dialog")].map((e) => e.getBoundingClientRect());
  return name.scrollWidth > name.clientWidth + 1 && name.matches("bdi") || own.right > frame.right;
}).map((name) => name.textContent)"""


@pytest.fixture
def running(server, browsers):
    def start(*names):
        store_meeting(room := server.room(), list(planning(*names)), seconds=400)
        return room, browsers.page(room.hosted["facilitator"]["url"], viewport=LAPTOP)

    return start


def line(page, text):
    return page.locator(".line", has_text=text)


def test_lines_read_as_sentences_and_a_hit_opens_in_its_context(running):
    room, page = running()
    sentence = "Yes. Definitely that would help people who cannot travel far."
    expect(line(page, "Definitely").locator("p")).to_have_text(sentence)
    page.get_by_label("Search the transcript").fill("flights")
    expect(page.locator(".line")).to_have_count(1)
    press(page, "Show in context")
    for words in "flights", "Definitely":
        expect(line(page, words)).to_be_in_viewport()

    line_tool(page, "Definitely", "Correct the caption")
    dialog(page).get_by_role("textbox").fill(" ")
    press(page, "Save")
    press(page, "Cancel")
    assert room.events("utterance", id="u106", text="Definitely.")
    press(page, "Strike it")
    press(page, "Strike for good")
    expect(line(page, "Definitely")).to_have_count(0)


def test_the_timeline_takes_the_keyboard_and_a_ballots_mark_leads_to_its_question(running):
    room, page = running()
    room.tell("ask", text="First question")
    vote = room.wait_for("vote")
    room.tell("ballot", vote=vote["id"], speaker="Cleo", choice=1)
    room.tell("ask", text="Second question")
    expect(line(page, "Second question")).to_be_visible()
    page.locator(".timeline path.oppose.recorded").click(position={"x": 5, "y": 3})
    expect(page.locator(".part.found")).to_have_text("First question")

    page.reload()
    page.get_by_role("button", name="Skip to the timeline").press("Enter")
    for key in "Home", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
        page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator(".part.found")).to_contain_text("flights")
    expect(page.locator(".timeline [role=status]")).to_contain_text("1:52, Cleo opposes")
    for key in "Shift+Tab", "Enter":
        page.keyboard.press(key)  # on Jump to the latest
    expect(page.get_by_role("group", name="Lines")).to_be_focused()


def test_long_names_that_begin_alike_are_shown_whole(running):
    _, page = running(*LONG_NAMES)
    item(page, "conference").get_by_role("button", name="Stances").click()
    for size in LAPTOP, PHONE:
        page.set_viewport_size(size)
        for place in ".reasons bdi", ".person .name", ".stances bdi", ".timeline text":
            expect(page.locator(place, has_text=LONG_NAMES[1]).first).to_be_visible()
        assert page.evaluate(CUT_SHORT) == []


def test_talk_moves_no_button_from_under_the_pointer(running):
    room, page = running()
    dismiss = item(page, "badges").get_by_role("button", name="Dismiss")
    dismiss.hover()
    place = dismiss.bounding_box()
    # The pointer never seems to rest, however long the notes take.
    page.evaluate("() => { const now = performance.now(); performance.now = () => now }")
    for number in range(4):
        room.tell("note", text=f"Note {number}")
        page.mouse.move(place["x"] + 5 + number, place["y"] + 5)
    expect(line(page, "Note 3")).to_be_visible()
    assert dismiss.bounding_box() == place
    page.evaluate("delete performance.now")
    expect(item(page, "Note 3")).to_be_in_viewport()

    item(page, "conference").get_by_role("button", name="Stances").click()
    oppose = page.get_by_role("group", name="Set Cleo's stance").get_by_text("Oppose")
    place = oppose.bounding_box()
    room.seat("Aaron")
    for name in "Ben", "Cleo":
        room.tell("answer", speaker=name, statement="u100", label="neutral")
    expect(dialog(page).get_by_role("button", name="Undo")).to_have_count(2)
    assert oppose.bounding_box() == place


def test_three_hours_of_sixteen_people_can_be_read_searched_and_followed(server, browsers):
    store_long_meeting(room := server.room())
    page = browsers.page(room.hosted["facilitator"]["url"], viewport=PHONE)
    expect(page.locator(".person")).to_have_count(len(NAMES))
    expect_accessible(page)
    page.set_viewport_size(LAPTOP)
    assert page.locator("*").count() < 5000

    prompt = page.locator(".prompt", has_text="objection").first
    before = prompt.element_handle()
    assert page.locator("#items").bounding_box()["height"] > 350
    prompt.get_by_role("button", name="Dismiss").click()
    before.wait_for_element_state("hidden")

    room.tell("note", text="Followed")
    expect(line(page, "Followed")).to_be_in_viewport()
    # A key would scroll smoothly, and a repaint can stop that halfway.
    page.get_by_role("group", name="Lines").evaluate("list => list.scrollTo(0, 0)")
    expect(page.get_by_role("button", name="Jump to the latest")).to_be_visible()
    expect(page.get_by_role("button", name="Show earlier", exact=True)).to_be_in_viewport()
    room.tell("note", text="Unseen")
    expect(line(page, "Unseen")).to_be_attached()
    expect(line(page, "Unseen")).not_to_be_in_viewport()
    press(page, "Jump to the latest")
    expect(line(page, "Unseen")).to_be_in_viewport()

    page.get_by_label("Search the transcript").fill("point 12:")
    expect(page.locator(".line p")).to_have_text([re.compile("^Point 12:")])
    press(page, "Whole meeting")
    page.locator(".timeline .scroll > svg").click(position={"x": 20, "y": 25})
    expect(line(page, "Point 0:")).to_be_in_viewport()
