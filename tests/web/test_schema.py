"""Schemathesis against a real server. For a longer run, set FUZZ_TIMES=20."""

from unittest.mock import patch

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from tests.fuzzing import examples
from tests.recordings.meetings import newest, settled, upload
from tests.web.servers import ADMIN, serving
from tests.web.test_access import ALLOWED, PUBLIC

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
VTT = b"WEBVTT\n\n00:01.000 --> 00:05.000\nAna: We wait.\n\n00:05.000 --> 00:06.000\nBen: Yes.\n"


@pytest.fixture(scope="module")
def api(models, tmp_path_factory):
    with (
        patch("hearhear.web.throttle.MOST_WRONG_TOKENS", 10**6),
        serving(models, tmp_path_factory.mktemp("schema") / "data") as server,
    ):
        described = server.http.get("/openapi.json").json()
        yield server, schemathesis.openapi.from_dict(described)


def real_things(server, route):
    """Made-up ids would all be refused before the route ran, so most requests get real ones."""
    room = server.room()
    ids = {"room_id": room.hosted["id"], "ending": "md"}
    tokens = {"admin": ADMIN, "invitee": room.invite}
    if ALLOWED.get(route) == {"participant"} or route.endswith("commands"):
        tokens["participant"] = room.seat("Ana")
    if route.endswith("/seat/events"):
        room.end()  # or else the stream would stay open
    if "/meetings" in route:
        upload(room, {"meeting.vtt": VTT})
        settled(room)
        path, people = newest(room)
        ids |= {"meeting_id": path.rpartition("/")[2], "person_id": people["Ben"]}
    if "{job_id}" in route:
        ids["job_id"] = server.ok("POST", f"{room.path}/jobs", ADMIN, {"title": ""})["id"]
    role = next((role for role in tokens if role in ALLOWED.get(route, ())), "admin")
    return room, ids, tokens[role]


@pytest.mark.parametrize("route", sorted(ALLOWED.keys() | PUBLIC))
def test_a_route_answers_any_request_as_its_schema_says(api, route):
    server, schema = api
    method, path = route.split()
    operation, (room, ids, token) = schema[path][method], real_things(server, route)
    good, bad = (operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    takes_input = bool(len(operation.body) or len(operation.query))

    @settings(
        max_examples=examples(20 if takes_input else 3),
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(good | bad if takes_input else good, st.sampled_from([True, True, True, False]))
    def check(case, is_real):
        if is_real:
            case.path_parameters |= {name: ids[name] for name in ids.keys() & case.path_parameters}
        if isinstance(case.body, dict) and case.meta.generation.mode.is_positive:
            case.body.pop("language", None)  # another would fetch its recogniser
            if "terms" in case.body and is_real:
                case.body["terms"] = room.hosted["terms"]
        case.headers["Authorization"] = f"Bearer {token}"
        response = case.call(base_url=server.url, proxies={"http": ""})
        # Schemathesis does not count "too large" as a rejection.
        case.validate_response(
            response, checks=CHECKS[: -1 if response.status_code == 413 else None]
        )

    check()
    server.request("DELETE", room.path)
