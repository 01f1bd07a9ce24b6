"""A server that a team shares: roles, tokens, the audit trail, and what becomes of the data."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, run_rows, selected_row, step_pane, tool
from tests.server import Server, eventually

ADMIN = "the-admin-token-of-the-team-in-this-file"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    shared = Server(tmp_path_factory.mktemp("server"), AGENT_ADMIN_TOKEN=ADMIN)
    try:
        yield shared.start()
    finally:
        shared.kill()


@pytest.fixture(scope="module")
def failed(server):
    steps = [model_call(("user", "Write to ana@example.com about order 48213")), tool("send", error="No route")]
    return server.record(steps, error="It gave up", session_id="trip")


def new_token(server, name, role):
    return server.post("/api/tokens", {"name": name, "role": role})


def sign_in(page, server, token=ADMIN):
    assert page.request.post(f"{server.url}/api/session", data={"token": token}).ok


def type_token(page, token):
    page.get_by_label("Token", exact=True).fill(token)
    page.keyboard.press("Enter")


def go(page, address):
    """As a link would, which spares the browser a load of the whole dashboard."""
    page.evaluate("(address) => history.pushState(null, '', address)", address)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def control(page, name):
    return button(page, name).or_(link(page, name))


def test_a_viewer_is_offered_nothing_that_would_be_refused(page, server, failed, expected_failures):
    passed = server.record([model_call(("user", "Write"))])
    call = server.steps(failed, "llm_call")[0]["id"]
    server.post("/api/annotations", {"step_id": call, "text": "Wrong address"})
    server.call("PUT", "/api/rules", {"rules": [{"name": "No mail", "never_tool": "send"}]})
    viewer = new_token(server, "Vi", "viewer")
    page.goto(f"{server.url}/runs/{failed}?step={call}&view=notes&perspective=narration")
    type_token(page, viewer["token"])
    expect(page.get_by_role("banner")).to_contain_text("Signed in as Vi viewer")
    expect(step_pane(page)).to_contain_text(re.compile("It takes an editor or an admin to write a note.*Wrong address"))
    expect(page.get_by_text("Told from a template.", exact=True)).to_be_visible()
    of_a_run = ["Delete this run", "Bookmark this run", "Yes", "Fork", "Test the blame", "Who looked at this run"]
    for name in [*of_a_run, "Reply", "Edit", "Delete", "Import", "Audit"]:
        expect(control(page, name)).to_have_count(0)
    for key in "mF":
        page.keyboard.press(key)
    page.keyboard.press("u")
    expect(page.get_by_label("Go live at a difference")).to_be_disabled()

    for address, shown, absent in [
        (f"/diff?a={passed}&b={failed}", "Step by step", "Test the blame"),
        ("/session?id=trip", "List its runs", "Erase this session"),
        ("/review", "Wrong address", "Resolve"),
        ("/rules?edit=1", "For every agent", "Delete this rule"),
        ("/settings", "Ingest health", "Reindex"),
        (f"/fork?step={call}", "It takes an editor or an admin to fork a run", "Fork"),
        (f"/blame?failing={failed}", "It takes an editor or an admin to test the blame", "First request"),
        ("/audit", "It takes an admin to read the audit trail. You are signed in as a viewer.", "Refused"),
    ]:
        go(page, address)
        expect(page.get_by_role("main")).to_contain_text(shown)
        expect(control(page, absent)).to_have_count(0)
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.get("/api/audit?actor=Vi&refused=true")["entries"] == []

    expected_failures.append("401")
    server.call("DELETE", f"/api/tokens/{viewer['id']}")
    page.keyboard.press("g")
    expect(page.get_by_role("status")).to_contain_text("You were signed out")


def test_an_editor_writes_under_the_name_of_the_token(page, server, failed):
    sign_in(page, server, new_token(server, "Eddie", "editor")["token"])
    open_run(page, server, failed)
    bookmark = button(page, "Bookmark this run")
    for is_set in ["true", "false"]:
        bookmark.click()
        expect(bookmark).to_have_attribute("aria-pressed", is_set)
    page.keyboard.press("M")
    expect(button(page, "as Eddie")).to_be_visible()
    page.keyboard.type("Mine")
    page.keyboard.press("Control+Enter")
    expect(step_pane(page).get_by_role("article")).to_contain_text(re.compile("Eddie.*Mine"))
    expect(button(page, "Delete this run")).to_have_count(0)
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()


def test_a_token_is_created_followed_in_the_audit_trail_and_revoked(page, server, failed):
    sign_in(page, server)
    page.goto(f"{server.url}/settings")
    link(page, "Tokens").click()
    form = page.get_by_role("form", name="New token")
    form.get_by_label("Name", exact=True).fill(MARKUP)
    form.get_by_label("Expires").select_option("In 7 days")
    page.keyboard.press("Enter")
    expect(button(form, "Copy the token")).to_be_focused()
    holder = {"Authorization": f"Bearer {form.locator('pre').inner_text()}"}
    made = server.get("/api/tokens")["tokens"][0]
    assert (made["name"], made["role"], bool(made["expires_at"])) == (MARKUP, "viewer", True)
    assert_accessible(page)
    server.call("GET", f"/api/runs/{failed}", headers=holder)
    assert server.send("DELETE", f"/api/runs/{failed}", headers=holder).status_code == 403

    go(page, f"/runs/{failed}")
    link(page, "Who looked at this run").click()
    button(page, MARKUP).first.click()
    expect(run_rows(page)).to_contain_text(["Delete refused", "View"])
    expect(link(page, "See who looked at the session")).to_be_visible()
    assert_accessible(page)
    go(page, f"/audit?actor={quote(MARKUP)}&limit=1")
    link(page, "Older").click()
    expect(run_rows(page)).to_contain_text(["View"])
    button(page, "Refused").click()
    page.get_by_label("Time range").select_option("Last hour")
    page.reload()
    expect(run_rows(page)).to_contain_text(["refused"])
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(selected_row(page)).to_contain_text("send")

    go(page, "/settings#tokens")
    expect(page.get_by_role("row", name=MARKUP)).to_contain_text("just now")
    expect(page.locator("pre")).to_have_count(0)
    button(page, f"Revoke {MARKUP}").click()
    button(page, "Revoke").click()
    expect(page.get_by_role("row", name=MARKUP)).to_have_count(0)
    assert server.send("GET", "/api/runs", headers=holder).status_code == 401


def test_redaction_is_previewed_before_it_is_saved(page, server, failed, expected_failures):
    expected_failures.append("400")
    sign_in(page, server)
    page.goto(f"{server.url}/settings#redaction")
    form = page.get_by_role("form", name="Redaction")
    form.get_by_label("Emails").check()
    form.get_by_label("Your own patterns").fill("order (\\d+")
    expect(form.get_by_role("alert")).to_contain_text("order (\\d+")
    expect(button(form, "Save redaction")).to_be_disabled()
    form.get_by_label("Your own patterns").fill("\norder (?P<order>\\d+) \n")
    form.get_by_role("textbox", name="Sample text").fill("bo@example.org has order 7")
    expect(form.get_by_label("As it would be stored")).to_have_text(
        re.compile(r"^\[email:\w+] has order \[order:\w+]$")
    )
    button(form, "Latest runs").click()
    expect(form.get_by_role("definition").filter(has_text="ana@example.com")).to_contain_text(failed[:8])
    assert_accessible(page)
    assert server.get("/api/settings")["redact"] == []
    button(form, "Save redaction").click()
    expect(form.get_by_role("status")).to_have_text("Saved")
    assert server.get("/api/settings")["redact"] == ["email", "order (?P<order>\\d+)"]
    server.call("PATCH", "/api/settings", {"redact": None})

    go(page, f"/runs/{failed}")
    button(page, "Export").click()
    page.get_by_label("Anonymise").check()
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile("^JSON")).click()
    exported = download.value.path().read_text()
    assert "Write to [email:" in exported
    assert "ana@example.com" not in exported


def test_a_user_and_a_session_are_erased_and_purged(page, server):
    user = "team/7 ?&#"
    runs = [server.record([], user_id=user), server.record([], user_id=user), server.record([], session_id="a/b")]
    sign_in(page, server)
    page.goto(f"{server.url}/session?id=a/b")
    button(page, "Erase this session").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile("erases 1 run of the session a/b.*leaves the disk"))
    expect(button(dialog, "Cancel")).to_be_focused()
    dialog.get_by_label("Purge now").check()
    button(dialog, "Erase").click()
    section = page.get_by_role("region", name="Erasure")
    expect(section).to_contain_text("No erased data waits to be purged. Last purged")

    section.get_by_label("User id").fill("nobody")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("No run belongs to the user nobody")
    expect(button(dialog, "Erase")).to_be_disabled()
    page.keyboard.press("Escape")
    section.get_by_label("User id").fill(user)
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("erases 2 runs")
    assert server.run(runs[0])["user_id"] == user
    button(dialog, "Erase").click()
    expect(section).to_contain_text(re.compile("Erased 2 runs.*Erased data leaves the disk by"))
    assert [server.send("GET", f"/api/runs/{each}").status_code for each in runs] == [404] * 3
    button(section, "Purge now").click()
    expect(section).to_contain_text("No erased data waits to be purged. Last purged")

    with page.expect_download() as download:
        link(page, "Download backup").click()
    assert download.value.path().stat().st_size > 1000

    page.set_viewport_size({"width": 400, "height": 800})
    go(page, "/audit?action=delete&q=team/7")
    expect(run_rows(page).filter(has_text="dry run")).to_have_count(1)
    expect(run_rows(page)).to_have_count(2)
    assert run_rows(page).first.bounding_box()["height"] < 150


def test_retention_asks_only_before_it_removes_something(page, server):
    old, kept = (server.record([]) for _ in range(2))
    server.post("/api/annotations", {"run_id": kept, "kind": "bookmark"})
    sign_in(page, server)
    page.goto(f"{server.url}/settings#retention")
    form = page.get_by_role("form", name="Retention")
    form.get_by_label("Keep at most").fill("1,5")
    expect(form.get_by_role("alert")).to_contain_text("A limit is a number above zero")
    form.get_by_label("Keep at most").fill("1.5")
    page.keyboard.press("Enter")
    expect(form.get_by_role("status")).to_have_text("Saved")

    form.get_by_label("Keep runs for").fill("0.000001")
    expect(form).to_contain_text(
        re.compile(r"runs? \(about .*\) would be removed now. 1 bookmarked run would be spared")
    )
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("would be removed now")
    assert server.get("/api/settings")["retention_days"] is None
    button(page, "Save and remove").click()
    expect(form.get_by_role("status")).to_have_text("Saved")
    assert [server.get("/api/settings")[name] for name in ("retention_days", "retention_gb")] == [0.000001, 1.5]
    eventually(lambda: server.send("GET", f"/api/runs/{old}").status_code == 404)
    server.call("PATCH", "/api/settings", {"retention_days": None, "retention_gb": None})


def test_too_many_wrong_tokens_say_how_long_to_wait(page, server, expected_failures):
    expected_failures.append("429")
    eventually(lambda: server.send("POST", "/api/session", {"token": "wrong"}).status_code == 429)
    page.goto(server.url)
    type_token(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"Try again in \d+ seconds"))
