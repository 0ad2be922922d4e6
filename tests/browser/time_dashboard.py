"""Times the dashboard on a long meeting: `python -m tests.browser.time_dashboard`."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from hearhear.store.catalogue import Catalogue
from tests.browser.browsers import Browsers
from tests.browser.long_meeting import store_long_meeting
from tests.web.servers import Client, serve_command

# A task queued from an animation frame runs once that frame has been painted.
STOPWATCH = """
const painted = (note) => requestAnimationFrame(() => setTimeout(note));
window.paints = [];
const watcher = new MutationObserver(() => {
  if (!document.querySelector(".timeline path")) return;
  watcher.disconnect();
  setTimeout(() => (window.opened = performance.now()));
});
watcher.observe(document, { childList: true, subtree: true });
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ timeStamp }) =>
      painted(() => paints.push(performance.now() - timeStamp)));
  }
};
"""


def main(folder, playwright):
    with serve_command(folder / "data", "--no-browser") as process:
        client, browsers = Client(process.url), Browsers(playwright, folder)
        client.catalogue = Catalogue(folder / "data")
        room = client.room()
        print(f"{len(store_long_meeting(room))} events")
        for visit in "first (the server reads the store)", "second", "third":
            size = {"width": 1440, "height": 900}
            page = browsers.page(room.hosted["facilitator"]["url"], script=STOPWATCH, viewport=size)
            while not (opened := page.evaluate("window.opened")):
                page.wait_for_timeout(100)
            print(f"{visit} visit: painted after {opened:.0f} ms")
            if visit != "third":
                page.close()
        for view in "last 10 minutes", "whole meeting":
            page.wait_for_timeout(1000)
            page.evaluate("paints.length = 0")
            for number in range(50):
                room.tell("ask", text=f"Question {number}")
                page.wait_for_timeout(300)
            cuts = statistics.quantiles(page.evaluate("paints"), n=20)
            print(f"{view}: event to paint p50 {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms")
            page.locator(".timeline button").click()
        browsers.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as started:
        main(Path(temporary), started)
