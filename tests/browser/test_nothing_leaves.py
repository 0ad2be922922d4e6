import json
import subprocess
import sys

import pytest

from tests.browser.browsers import CHROMIUM
from tests.browser.machines import needs
from tests.browser.sealed import STAND_IN, STAND_IN_6
from tests.scenes import ROOT

UNSHARE = "unshare", "--net", "--mount"


@needs("unshare", "ip", "mount", CHROMIUM or "chromium")
@pytest.mark.usefixtures("models")  # so that they are cached
def test_neither_the_demo_nor_its_pages_reach_for_another_address(tmp_path):
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("making namespaces needs root")
    sealed = [*UNSHARE, sys.executable, "-m", "tests.browser.sealed", tmp_path]
    found = json.loads(subprocess.check_output(sealed, cwd=ROOT))

    assert found["demo"] == []
    assert found["packets"] > 1000
    assert found["missed"] == 0
    assert found["stand-ins"] == [
        "DNS",
        f"packet: {STAND_IN}",
        f"packet: {STAND_IN_6}",
        "page: http://stand-in.test/picture",
        "page: stun:stand-in.test",
    ]
