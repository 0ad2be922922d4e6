"""Whole meetings, with real browsers on both sides of the server."""

import re

from playwright.sync_api import expect

from tests.browser.browsers import PHONE, expect_accessible, join, press


def test_bens_agreement_shows_on_anas_statement_and_is_his_to_correct(server, browsers):
    room = server.room(name="Planning")
    invite = room.hosted["invite"]["url"]
    ben = join(browsers.page(invite, browsers.launch(says="agree"), viewport=PHONE), "Ben")
    press(ben, "Mute")
    dashboard = browsers.page(room.hosted["facilitator"]["url"])
    # She must be muted before she begins again, even if her caption is late.
    ana = join(browsers.page(invite, browsers.launch(says="proposal", pause=8)), "Ana", camera=True)

    proposal = dashboard.locator(
        ".line:not(.partial)", has_text=re.compile("launch.*ready", re.I)
    ).first
    expect(proposal).to_contain_text("Ana")
    press(ana, "Mute")
    press(ben, "Unmute")
    agreed = dashboard.locator(".line", has=dashboard.locator(".mark.support"))
    agreed = agreed.filter(has_text=re.compile("launch", re.I)).first
    expect(agreed.locator(".mark.support:is(.estimated, .possible)")).to_contain_text("Ben")
    press(ben, "Mute")
    expect(ana.locator(".said").first).to_be_visible()
    expect(ana.locator("main")).not_to_contain_text("good idea")

    reading = ben.locator(".reading", has_text=re.compile("Ana.*launch", re.I)).last
    expect(reading).to_contain_text("estimated")
    reading.get_by_role("button", name="Oppose").click()
    expect(dashboard.locator(".line .mark.oppose.confirmed").first).to_contain_text("Ben")
    expect_accessible(ben)
