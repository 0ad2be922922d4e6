import pytest

from hearhear.web.certificate import Certificate
from hearhear.web.policy import Policy


@pytest.mark.parametrize(
    ("url", "reach"),
    [
        ("http://127.0.0.1:8470", "computer"),
        ("http://[::1]:8470", "computer"),
        ("http://localhost", "computer"),
        ("https://192.168.1.20:8470", "network"),
        ("https://studio.local:8470", "network"),
        ("https://meet.example.org/hearhear", "anyone"),
    ],
)
def test_an_invite_says_who_can_reach_it(url, reach):
    assert Policy(url).reach == reach


def test_browsers_are_given_no_ice_server_unless_one_is_set():
    assert Policy("http://localhost").ice_servers("someone") == []


def test_a_certificate_is_kept_until_the_address_changes(tmp_path):
    file = tmp_path / "certificate.pem"
    hosts = "192.168.1.20", "192.168.1.20", "192.168.1.21"
    first, again, moved = (Certificate.self_signed(file, host).fingerprint for host in hosts)
    assert first == again != moved
