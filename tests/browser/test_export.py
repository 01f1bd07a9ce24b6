"""Recordings play with no server, from a folder or from any static host."""

import io
import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, player, selected_row, step_pane, step_rows, tool
from tests.export.exports import annotate, exported

MARKUP = "</script><!-- <script>\u2028<img src=x onerror=alert(1)>"
CLAIM = {"op": "upsert", "id": "c/1", "label": "The bridge is open", "confidence": 0.9}


def steps(price):
    return [
        model_call(("system", "Be brief."), ("user", "Is the bridge open? Order A-1042.")) | {"input_tokens": 900},
        tool("look_up", input={"order": "A-1042"}, output=MARKUP, changes=[CLAIM], state={"budget": 200}),
        tool("filler"),
        tool("pay", input={"amount": price}, output="a Straße needle", reasoning="It was asked for."),
        tool("finish"),
    ]


@pytest.fixture(scope="module")
def run_ids(debugger):
    recorded = [debugger.record(*steps(price), name=MARKUP, session_id="visit/1") for price in (599.0, 10**20)]
    debugger.settle()
    annotate(debugger, step_id=debugger.steps(recorded[0])[1].id, text="Check this order")
    return recorded


@pytest.fixture
def requests(page):
    asked = []
    page.on("request", lambda request: request.url.startswith("data:") or asked.append(request.url))
    return asked


def open_page(page, folder, content):
    (file := folder / "recording.html").write_bytes(content)
    page.goto(file.as_uri())
    return file.as_uri()


def play_to_the_end(page):
    page.get_by_label("Speed").select_option("100")
    button(page, "Play").click()
    expect(selected_row(page)).to_contain_text("finish")
    expect(button(page, "Play")).to_be_visible()


def test_the_dialog_gives_a_page_that_plays_once_the_server_has_stopped(page, new_server, tmp_path):
    server = new_server().start()
    open_run(page, server, server.record(steps(599.0)))
    page.keyboard.press("s")
    page.get_by_label("Title and file name").fill("Bridge bug")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile("^Recording")).click()
    assert download.value.suggested_filename == "Bridge-bug.html"
    content = download.value.path().read_bytes()
    page.goto("about:blank")
    server.stop()

    open_page(page, tmp_path, content)
    expect(page.get_by_role("banner")).to_contain_text("Bridge bugRecordingThis is one run.")
    expect(selected_row(page)).to_contain_text("gpt-4o-mini")
    page.keyboard.press("ArrowRight")
    expect(selected_row(page)).to_contain_text("look_up")
    play_to_the_end(page)


def test_a_page_has_every_view_and_asks_for_nothing(page, debugger, run_ids, requests, tmp_path):
    address = open_page(page, tmp_path, exported(debugger, "html", run_ids[0]))
    expect(step_pane(page)).to_contain_text("Be brief.")
    step_rows(page).filter(has_text="look_up").click()
    expect(step_pane(page)).to_contain_text("<img src=x onerror=alert(1)>")
    views = {"State": "budget", "Causes": "gpt-4o-mini", "Lineage": "Order A-1042", "Notes": "Check this order"}
    for view, text in (views | {"Entities": "The bridge is open"}).items():
        step_pane(page).get_by_role("button", name=re.compile(f"^{view}")).first.click()
        expect(step_pane(page)).to_contain_text(text)
    page.reload()
    expect(step_pane(page)).to_contain_text("The bridge is open")
    assert_accessible(page)

    shown = {
        f"runs/{run_ids[0]}?perspective=agent": "It was asked for.",
        f"runs/{run_ids[0]}?perspective=user": "Is the bridge open?",
        f"runs/{run_ids[0]}?perspective=narration": "599.0",
        f"runs/{run_ids[0]}?level=overview": "Be brief.",
        f"entity?run={run_ids[0]}&id=c%2F1": "The bridge is open",
        f"runs/{run_ids[1]}": "This recording does not hold that run.",
        "settings": "This recording does not hold that page.",
    }
    for link, text in shown.items():
        page.goto(f"{address}#/{link}")
        expect(page.get_by_role("main")).to_contain_text(text)
    expect(page.get_by_role("region", name="What it cannot show")).to_contain_text("no measure of the agent")
    assert_accessible(page)
    assert {each.partition("#")[0] for each in requests} == {address}


def test_play_stops_at_breakpoints_then_ends_and_starts_over(page, debugger, run_ids, tmp_path):
    address = open_page(page, tmp_path, exported(debugger, "html", run_ids[0]))
    page.goto(f"{address}#/runs/{run_ids[0]}?break=name:look_up,text:STRASSE needle")
    page.get_by_label("Speed").select_option("100")
    for name in ("look_up", "pay", "finish", "look_up"):
        button(page, "Play").click()
        expect(selected_row(page)).to_contain_text(name)
        expect(player(page)).to_contain_text("Ended" if name == "finish" else "reakpoint")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


# It outlives the page, which may still be loading the last step that it played.
@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=["folder", "host"])
def site(request, tmp_path, host):
    """A folder, and the address that it is read at."""
    return host if request.param == "host" else (tmp_path, tmp_path.as_uri())


def test_a_site_loads_a_step_when_it_is_opened(page, debugger, run_ids, requests, site):
    folder, site_root = site
    zipfile.ZipFile(io.BytesIO(exported(debugger, "site", session="visit/1"))).extractall(folder / "a" / "b")
    first, last = debugger.steps(run_ids[0])[0], debugger.steps(run_ids[1])[3]
    page.goto(f"{site_root}/a/b/index.html#/session?id=visit%2F1&step={first.id}")
    expect(step_pane(page)).to_contain_text("Be brief.")
    step_rows(page).filter(has_text="pay").last.click()
    expect(step_pane(page)).to_contain_text(str(10**20))
    assert [each.rpartition("/")[2] for each in requests if "/steps/" in each] == [f"{first.id}.js", f"{last.id}.js"]
    button(step_pane(page), "State").click()
    expect(step_pane(page)).to_contain_text("budget")
    play_to_the_end(page)
    expect(player(page)).to_contain_text("10 of 10")
    assert all(each.startswith(f"{site_root}/a/b/") for each in requests)


def test_a_pair_has_its_diff_and_plays_side_by_side(page, debugger, run_ids, requests, tmp_path):
    address = open_page(page, tmp_path, exported(debugger, "html", *run_ids))
    expect(page.get_by_role("main")).to_contain_text("599.0")
    page.get_by_role("link", name="Play side by side").click()
    page.get_by_label("Speed").select_option("100")
    button(page, "Play").click()
    expect(player(page)).to_contain_text("5 of 5")
    page.goto(f"{address}#/diff?a={run_ids[1]}&b={run_ids[0]}")
    expect(page.get_by_role("main")).to_contain_text(str(10**20))
    assert requests == [address]
