"""How soon the join page says what has gone wrong, and that it is over.

python -m benchmarks.outages [--rounds 3]

Ana and Ben join a remote room from two Chromiums. Each has a network namespace, as the server has,
so it needs root. A router between them drops Ana's packets without a word. A time runs until her
page's status is right and stays right: from the fault, and from when the server and Ben both
hear her again.
"""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import typer
from playwright.sync_api import Page, sync_playwright

from tests.browser.browsers import DEVICES, GRANTED, SPY, Browsers, join
from tests.browser.machines import Machine
from tests.web.servers import Room, eventually, lan_server

_SERVER, _ANA, _BEN = "10.77.1.2", "10.77.2.2", "10.77.3.2"
_WELL = {"Listening", "Heard by Ben", "Captioned", "Recorded", "On the record"}
_FAULT_SECONDS = 3, 8  # the page gives a silent socket up after 4, so both cases occur
_STEADY_SECONDS = 1

_WATCH = """() => {
  const note = () => {
    const parts = document.querySelectorAll(".toolbar [role=status], .facts li");
    shown.push([Date.now() / 1000, [...parts].map((each) => each.textContent)]);
  };
  window.shown = [];
  note();
  const changes = { subtree: true, childList: true, characterData: true };
  new MutationObserver(note).observe(document.querySelector(".standing"), changes);
}"""
_SEND = """(isOn) => {
  const [sender] = peers.findLast((each) => each.getTransceivers()[0].direction === "sendonly")
    .getSenders();
  window.sound = sender.track ?? window.sound;
  return sender.replaceTrack(isOn ? sound : null);
}"""
_UNTIL_HEARD = """async () => {
  const received = async () => {
    const call = peers.findLast((each) => each.getTransceivers()[0]?.direction === "sendrecv");
    const stats = (await call?.getReceivers()[0]?.getStats().catch(() => {}))?.values() ?? [];
    return [...stats].find(({ type }) => type === "inbound-rtp")?.packetsReceived ?? 0;
  };
  let before;
  do {
    before = await received();
    await new Promise((resolve) => setTimeout(resolve, 50));
  } while ((await received()) <= before);
}"""


class Fault(NamedTuple):
    begin: Callable[[], object]
    end: Callable[[], object]
    shown: set[str]


def main(rounds: int = 3, seed: int = 0) -> None:
    dice, times = random.Random(seed), defaultdict(list)
    with _meeting() as (router, room, page, bens):
        page.evaluate(_WATCH)
        _right_since(page, _WELL)
        for name, fault in [*_faults(router, room, page).items()] * rounds:
            began = time.time()
            fault.begin()
            page.wait_for_timeout(dice.uniform(*_FAULT_SECONDS) * 1000)
            told = _right_since(page, fault.shown) - began
            ended = time.time()
            fault.end()
            room.wait_for("seat", id="Ana", connection="connected", stalled=False)
            bens.evaluate(_UNTIL_HEARD)
            heard = time.time()
            times[name].append((told, heard - ended, max(_right_since(page, _WELL) - heard, 0)))
            print(f"{name}: {_described(*times[name][-1])}", flush=True)
    print("At worst:")
    for name, rows in times.items():
        print(f"{name}: {_described(*map(max, zip(*rows, strict=True)))}")


def _described(told: float, heard: float, cleared: float) -> str:
    return f"told in {told:.1f} s; heard again in {heard:.1f} s, and told {cleared:.1f} s later"


@contextmanager
def _meeting() -> Iterator[tuple[Machine, Room, Page, Page]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        router, *machines = (stack.enter_context(closing(Machine())) for _ in range(4))
        router.forward()
        for subnet, machine in enumerate(machines, start=1):
            router.wire(machine, subnet)
        stack.enter_context(machines[0].entered())
        room = stack.enter_context(lan_server(folder / "data")).room(kind="remote", recording=True)
        playwright = stack.enter_context(sync_playwright())
        browsers, pages = stack.enter_context(closing(Browsers(playwright, folder))), []
        for name, machine in zip(("Ana", "Ben"), machines[1:], strict=True):
            browser = browsers.launch((GRANTED, DEVICES), "agree", machine.chromium(folder))
            url = room.hosted["invite"]["url"]
            pages.append(page := browsers.page(url, browser, SPY, ignore_https_errors=True))
            page.get_by_label("Keep a recording").check()
            join(page, name)
        yield router, room, *pages


def _faults(router: Machine, room: Room, page: Page) -> dict[str, Fault]:
    def cut(shown: set[str], *others: str, only: str = "") -> Fault:
        ways = [way for other in others for way in ((_ANA, other), (other, _ANA))]
        rules = [f"from {source} to {sink} {only} blackhole" for source, sink in ways]
        begin, end = ([f"rule {verb} {rule}" for rule in rules] for verb in ("add", "del"))
        return Fault(partial(router.ip, *begin), partial(router.ip, *end), shown)

    uncaptioned = {"Not captioned", "Heard by Ben"}
    return {
        "no network": cut({"Not heard", "Not captioned", "Not heard by Ben"}, _SERVER, _BEN),
        "no server": cut(uncaptioned | {"No news from the server"}, _SERVER),
        "no media to the server": cut(uncaptioned, _SERVER, only="ipproto udp"),
        "no events": cut({"Maybe listening", "Heard by Ben"}, _SERVER, only="ipproto tcp"),
        "no call": cut({"Captioned only", "Not heard by Ben"}, _BEN),
        "sound stops": Fault(
            partial(page.evaluate, _SEND, False), partial(page.evaluate, _SEND, True), uncaptioned
        ),
        "off the record": Fault(
            partial(room.tell, "record", on=False),
            partial(room.tell, "record", on=True),
            uncaptioned | {"Off the record"},
        ),
    }


def _right_since(page: Page, right: set[str]) -> float:
    """It waits until the status has been right for a while."""

    def steady() -> float | None:
        since = None
        for at, shown in page.evaluate("shown"):
            since = (since or at) if right <= set(shown) else None
        return since if since and time.time() - since > _STEADY_SECONDS else None

    return eventually(steady)


if __name__ == "__main__":
    typer.run(main)
