"""How long meetings are kept, even if a later start of the server omits its options."""

import json
import logging
import sqlite3
import time
from contextlib import closing

import pytest
from alembic import command

from hearhear.store.catalogue import Catalogue
from hearhear.store.tables import DAY_SECONDS, MeetingRow, RoomRow
from hearhear.web.messages import Terms
from hearhear.web.tokens import ADMIN_TOKEN_VARIABLE, admin_token
from tests.web.servers import ADMIN, Client, eventually, run_command, serve_command, serving


def add_room(catalogue):
    return catalogue.add(
        RoomRow(host_id=None, settings={}, invite_token="i", facilitator_token="f")
    )


def add_meeting(catalogue, room, days, age, seconds=60, **more):
    ended = time.time() - age * DAY_SECONDS
    terms = Terms(kind="in_person", retention_days=days).model_dump()
    times = {"started": ended - seconds, "last_active": ended, "ended": True}
    return catalogue.add(
        MeetingRow(room_id=room.id, terms=terms, retention_days=days, **times, **more)
    )


def test_limits_hold_until_they_are_given_again_and_a_second_server_is_refused(tmp_path):
    data = tmp_path / "data"
    with closing(Catalogue(data)) as catalogue:
        catalogue.set_limits({"retention_days": 365, "words_only": True})
        room = add_room(catalogue)
        kept, expired = (add_meeting(catalogue, room, 365, age) for age in (100, 366))
    with serve_command(data, "--no-browser", "--no-recording") as process:
        server = Client(process.url)
        limits = server.ok("GET", "/account")["limits"]
        (listed,) = server.ok("GET", f"/rooms/{room.id}/meetings")
        second = run_command("serve", "--port", 0, "--data", data, "--retention-days", 1)
    assert limits == {"retention_days": 365, "words_only": True, "recording": False}
    assert (listed["id"], listed["expires"]) == (kept.id, kept.last_active + 365 * DAY_SECONDS)
    assert f"Another server is using {data}" in second.stderr
    log = [json.loads(line) for line in process.said if "expired" in line]
    assert [(each["message"], each["meeting_id"]) for each in log] == [
        ("A meeting expired.", expired.id)
    ]
    with closing(Catalogue(data)) as catalogue:
        assert catalogue.limits() == limits


def test_a_lowered_limit_shows_in_each_expiry_and_warns_of_what_it_erases(models, tmp_path, caplog):
    with closing(Catalogue(tmp_path)) as catalogue:
        room = add_room(catalogue)
        brief, long, old = (
            add_meeting(catalogue, room, *each) for each in [(3, 1), (90, 2), (90, 8)]
        )
    with serving(models, tmp_path, retention_days=7) as server:
        listed = server.ok("GET", f"/rooms/{room.id}/meetings")
    assert [each["expires"] for each in listed] == [
        brief.last_active + 3 * DAY_SECONDS,
        long.last_active + 7 * DAY_SECONDS,
    ]
    (warning,) = (each for each in caplog.records if each.levelno == logging.WARNING)
    assert (warning.meeting_id, warning.retention_days) == (old.id, 7)


def test_an_import_is_listed_by_when_it_was_imported(tmp_path):
    with closing(Catalogue(tmp_path)) as catalogue:
        room = add_room(catalogue)
        held = add_meeting(catalogue, room, 30, 0.01)
        imported = add_meeting(catalogue, room, 30, 0, seconds=7200, imported=True)
        assert [each.id for each in catalogue.meetings(room.id)] == [imported.id, held.id]


@pytest.mark.parametrize(("promised", "limits"), [(365, {"retention_days": 365}), (7, {})])
def test_a_format_1_folder_keeps_its_longest_promise_and_its_latest_meeting(
    tmp_path, monkeypatch, promised, limits
):
    with monkeypatch.context() as patch:
        upgrade = command.upgrade
        patch.setattr(command, "upgrade", lambda config, _: upgrade(config, "1"))
        Catalogue(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "catalogue.db")) as connection, connection:
        connection.execute("INSERT INTO rooms VALUES ('room', NULL, '{}', 'i', 'f', 0)")
        connection.executemany(
            "INSERT INTO meetings VALUES (?, 'room', '{}', ?, ?, 9, 1, '', ?)",
            [("first", promised, 1, False), ("second", 1, 2, False), ("import", 1, 3, True)],
        )
    with closing(Catalogue(tmp_path)) as catalogue:
        assert catalogue.limits() == limits
        assert catalogue.latest("room").id == "second"
        catalogue.erase(catalogue.latest("room"))
        assert catalogue.latest("room") is None


@pytest.mark.parametrize("retention_days", [30, 0], ids=["deleted", "expired"])
def test_the_facilitator_link_never_falls_back_on_an_earlier_meeting(
    models, tmp_path, retention_days
):
    with serving(models, tmp_path) as server:
        room = server.room()
        room.seat("Ana")
        earlier = f"{room.path}/meetings/{room.meeting()['id']}/events"
        room.end()
        assert server.request("GET", earlier, room.facilitator).status_code == 200
        room.hosted = server.ok("PUT", room.path, ADMIN, {"retention_days": retention_days})
        room.seat("Ben")
        if retention_days:
            server.ok("DELETE", f"{room.path}/meetings/{room.meeting()['id']}")
        else:
            room.end()
        eventually(lambda: len(server.ok("GET", f"{room.path}/meetings")) == 1)
        assert server.ok("GET", room.path, room.facilitator)["meeting"] is None
        assert server.request("GET", earlier, room.facilitator).status_code == 404
        assert server.request("GET", earlier).status_code == 200


def test_a_start_without_the_variable_does_not_revive_the_token_that_it_replaced(
    tmp_path, monkeypatch
):
    monkeypatch.delenv(ADMIN_TOKEN_VARIABLE, raising=False)
    leaked = admin_token(tmp_path)
    assert admin_token(tmp_path) == leaked
    with monkeypatch.context() as patch:
        patch.setenv(ADMIN_TOKEN_VARIABLE, "its replacement")
        assert admin_token(tmp_path) == "its replacement"
    assert admin_token(tmp_path) != leaked
