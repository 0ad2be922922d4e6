"""Pages that stay open while something changes elsewhere."""

import re

from playwright.sync_api import expect

from tests.browser.browsers import expect_state, press
from tests.recordings.meetings import newest, settled, upload
from tests.web.servers import ADMIN

VTT = (
    "WEBVTT\n\n00:01.000 --> 00:05.000\nAna: María, don't hire anyone yet.\n\n"
    "00:06.000 --> 00:08.000\nDan: I would hire Zebulon.\n"
).encode()


def another_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def test_a_dashboard_drops_an_erased_person_a_deleted_meeting_and_a_revoked_host(server, browsers):
    hal = server.ok("POST", "/hosts", ADMIN, {"name": "Hal"})
    room = server.room(token := hal["link"]["token"])
    upload(room, {"a.vtt": VTT})
    settled(room)
    path, people = newest(room)
    link = f"{server.url}/dashboard.html#room={room.hosted['id']}&meeting={path.split('/')[-1]}"
    hosts, admins = (browsers.page(f"{link}&token={each}") for each in (token, ADMIN))
    room.seat("Ben")
    room.tell("ask", text="Is this kept?")
    room.end()
    facilitators = browsers.page(room.hosted["facilitator"]["url"])
    expect_state(facilitators, "Ended")
    server.ok("DELETE", f"{room.path}/meetings/{room.meeting()['id']}")
    expect(facilitators.locator("main")).to_contain_text("The meeting starts when someone joins")

    for page in hosts, admins:
        expect(page.locator(".line")).to_have_count(2)
    for words in "maria", "don\u2019t":
        admins.get_by_label("Search the transcript").fill(words)
        expect(admins.locator(".line")).to_contain_text(["don't hire"])
        expect(admins.locator(".line")).to_have_count(1)
    server.ok("DELETE", f"{path}/people/{people['Dan']}")
    expect(hosts.locator(".line")).to_have_count(1)
    expect(hosts.locator("body")).not_to_contain_text("Zebulon")
    server.ok("DELETE", f"/hosts/{hal['id']}")
    expect(hosts.locator("body")).to_contain_text("This dashboard cannot be opened")
    server.ok("DELETE", path)
    expect(admins.locator("body")).to_contain_text("That meeting is no longer kept")


def test_a_review_outlasts_a_latecomer_and_a_failed_request(server, browsers):
    room = server.room()
    room.seat("Ana")
    room.tell("note", kind="action", text="Ring the roofer")
    room.end()
    page = browsers.page(room.hosted["facilitator"]["url"])
    expect_state(page, "Ended")
    room.seat("Late")
    expect(page.locator(".elsewhere")).to_contain_text("a new meeting has begun")
    page.route("**/exports/html*", lambda route: route.abort(), times=1)
    press(page, "Minutes")
    expect(page.frame_locator("#paper").locator("body")).to_contain_text("Ring the roofer")
    for state in "Live", "Ended":
        page.get_by_role("link", name="Open it").click()
        expect_state(page, state)
    room.end()


def test_the_admins_tab_keeps_its_account_and_its_room(server, browsers):
    upload(older := server.room(name="Older", retention_days=7), {"a.vtt": VTT})
    settled(older)
    admin = browsers.page(f"{server.url}/#token={ADMIN}")
    press(admin, "Hosts")
    admin.get_by_label("A new host's name").fill("Hal")
    admin.locator("form.copyable").evaluate(
        "form => { form.requestSubmit(); form.requestSubmit() }"
    )
    link = admin.get_by_role("textbox", name="Sign-in link").input_value()
    admin.keyboard.press("Escape")
    server.room(link.partition("token=")[2], name="Newer")
    press(admin, "Older")
    expect(admin.locator(".expiry")).to_have_text(re.compile("Kept until .*20"))

    hal = another_tab(admin, link)
    expect(hal.locator("nav .tab")).to_have_text(["Newer"])
    for page in admin, hal:
        page.reload()
    expect(hal.locator(".tools small")).to_have_text("Hal")
    expect(admin.locator("nav .tab")).to_have_text(["Newer · Hal", "Older", "Hosts"])
    expect(admin.locator(".room h2")).to_have_text("Older")
    press(hal, "Sign out")
    expect(hal.locator("h1")).to_have_text("Sign in to host")
    expect(another_tab(admin, server.url).locator(".tools small")).to_have_text("Admin")
    assert [host["name"] for host in server.ok("GET", "/hosts")] == ["Hal"]
