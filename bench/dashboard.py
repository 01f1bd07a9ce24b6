"""Opens very long runs and very large payloads in a real Chromium, and measures what a user would wait for.

Each figure is the median of some visits, each with an empty browser cache. Times depend on the machine, so each
stands beside the time that the server alone needs for the same data. A missed target is reported, and is no error.
"""

import argparse
import gzip
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, Page, sync_playwright

from bench.long_runs import STEPS, json_of_size, record_long_run, record_payload, text_of_size
from bench.server import Server, running_server

PAYLOAD_BYTES = 5 * 10**6
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Past this, a page feels frozen.
LONGEST_PAUSE_MS = 200

DIFF_ROWS = "[aria-label='Aligned steps']"
FOLDED = ".step .more, .step .branch > [aria-expanded=false]"

# The browser reports only tasks of 50 ms and more.
WATCH_PAUSES = """
window.longestPause = 0;
new PerformanceObserver((list) => {
  for (const task of list.getEntries()) window.longestPause = Math.max(window.longestPause, task.duration);
}).observe({type: "longtask"});
"""
PAINTED = """async (selector) => {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(selector)) {
    if (performance.now() > 60000) throw new Error(`Nothing matches ${selector}: ${document.body.innerText}`);
    await frame();
  }
  await frame();
  return performance.now();
}"""
SCROLL = """async () => {
  const tree = document.querySelector("[role=tree]");
  const frames = [];
  tree.scrollTop = 0;
  for (let last = await new Promise(requestAnimationFrame); frames.length < 180; ) {
    tree.scrollTop += 120;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


class Visitor:
    def __init__(self, browser: Browser, server: Server, visits: int) -> None:
        self._browser, self._server, self._visits = browser, server, visits

    @contextmanager
    def tab(self) -> Iterator[Page]:
        base_url = str(self._server.http.base_url)
        with self._browser.new_context(base_url=base_url, viewport={"width": 1440, "height": 900}) as context:
            page = context.new_page()
            errors: list[str] = []
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.add_init_script(WATCH_PAUSES)
            yield page
        if errors:
            sys.exit(f"The page failed: {errors[0]}")

    def typical(self, visit: Callable[[Page], float]) -> float:
        results = []
        for _ in range(self._visits):
            with self.tab() as page:
                results.append(visit(page))
        return median(results)

    def server_ms(self, path: str) -> float:
        times = []
        for _ in range(self._visits):
            began = time.perf_counter()
            self._server.http.get(path).raise_for_status()
            times.append((time.perf_counter() - began) * 1000)
        return median(times)


def shown_after_ms(page: Page, path: str, selector: str) -> float:
    """From the start of the navigation until the element has been painted."""
    page.goto(path, wait_until="commit")
    return float(page.evaluate(PAINTED, selector))


def longest_pause_ms(page: Page, run_id: str) -> float:
    """Opens the step with the payload, shows all of it, scrolls, and does the same in the raw view."""
    shown_after_ms(page, f"/runs/{run_id}", ".step .value")
    page.evaluate("window.longestPause = 0")
    page.keyboard.press("End")
    for key in ["1", "3"]:
        page.keyboard.press(key)
        page.evaluate(PAINTED, FOLDED)
        page.evaluate("(selector) => document.querySelector(selector).click()", FOLDED)
        page.mouse.move(1000, 600)
        for _ in range(5):
            page.mouse.wheel(0, 20_000)
            page.wait_for_timeout(100)
    return float(page.evaluate("window.longestPause"))


def first_load_bytes(page: Page, server: Server) -> int:
    addresses: set[str] = set()
    page.on("request", lambda request: addresses.add(request.url))
    shown_after_ms(page, "/", "tbody tr")
    files = [address for address in addresses if "/api/" not in address]
    return sum(len(gzip.compress(server.http.get(address).raise_for_status().content, 6)) for address in files)


def report(what: str, value: float, unit: str, target: float, note: str = "") -> None:
    verdict = "under" if value < target else "MISSES"
    print(f"{what:<22}{value:>6,.0f} {unit} ({verdict} {target:,}){note and '; ' + note}", flush=True)


def measure_long_runs(visitor: Visitor, server: Server) -> str:
    """Gives the address of their diff."""
    passing, failing = record_long_run(server, 0, fails=False), record_long_run(server, 1, fails=True)
    run, diff = f"/runs/{failing}", f"/diff?a={passing}&b={failing}"
    first = visitor.typical(lambda page: shown_after_ms(page, run, "body:has([role=treeitem]) .step .value"))
    steps_ms = visitor.server_ms(f"/api{run}/steps")
    report(f"Run of {STEPS:,} steps", first, "ms", 1000, f"{first / steps_ms:.1f}x the server's {steps_ms:,.0f} ms")

    with visitor.tab() as page:
        shown_after_ms(page, run, ".step .value")
        frames: list[float] = page.evaluate(SCROLL)
    note = f"median {median(frames):.0f} ms, slowest {max(frames):.0f} ms"
    report("Frame, 95th percentile", quantiles(frames, n=20)[-1], "ms", 34, note)

    times: list[float] = []

    def open_diff(page: Page) -> float:
        times.append(shown_after_ms(page, diff, DIFF_ROWS))
        return times[-1]

    shown, diff_ms = visitor.typical(open_diff), visitor.server_ms(f"/api{diff}")
    note = f"{shown / diff_ms:.1f}x the server's {diff_ms:,.0f} ms; the first visit took {times[0]:,.0f} ms"
    report("Diff of two such runs", shown, "ms", 2000, note)
    return diff


def measure_diff_after_restarts(browser: Browser, folder: Path, diff: str, visits: int) -> None:
    """The server reads a long run ahead when it ends. After a restart, the first diff has to read both."""
    times = []
    for _ in range(visits):
        with running_server(folder) as server, Visitor(browser, server, 1).tab() as page:
            times.append(shown_after_ms(page, diff, DIFF_ROWS))
            server.stop()
    report("The same, unprepared", median(times), "ms", 2000, "as the first diff after a restart")


def measure_payload(visitor: Visitor, server: Server, what: str, payload: str) -> None:
    run_id = record_payload(server, payload)
    pause = visitor.typical(lambda page: longest_pause_ms(page, run_id))
    report(f"Pause, 5 MB of {what}", pause, "ms", LONGEST_PAUSE_MS, "" if pause else "no task reached 50 ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=3, help="visits for each figure (default: %(default)s)")
    options = parser.parse_args()
    if options.visits < 1:
        parser.error("--visits must be at least 1")
    executable = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with (
        tempfile.TemporaryDirectory(prefix="agent-debugger-bench-") as folder,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=OFFLINE) as browser,
    ):
        print(f"Machine: {os.cpu_count()} cores, {platform.machine()}, Chromium {browser.version}", flush=True)
        with running_server(Path(folder)) as server:
            visitor = Visitor(browser, server, options.visits)
            diff = measure_long_runs(visitor, server)
            measure_payload(visitor, server, "text", text_of_size(PAYLOAD_BYTES))
            measure_payload(visitor, server, "JSON", json_of_size(PAYLOAD_BYTES))
            with visitor.tab() as page:
                report("First load, gzipped", first_load_bytes(page, server) / 1000, "KB", 300)
            server.stop()
        measure_diff_after_restarts(browser, Path(folder), diff, options.visits)


if __name__ == "__main__":
    main()
