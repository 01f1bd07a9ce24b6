"""The list of sessions, and a session played as one timeline."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, player, run_rows, selected_row, step_pane, step_rows, tool
from tests.server import eventually


def open_session(page, server, session_id, **params):
    page.goto(f"{server.url}/session?{urlencode({'id': session_id} | params)}")


def test_sessions_are_found_by_user_and_text_and_lead_to_their_runs(page, server):
    odd_id = "shop/7?a=%41 <b>"
    first = server.record([tool("find", output="a walrus")], session_id=odd_id, user_id="ada")
    server.record([tool("pay")], error="no money", session_id=odd_id, user_id="ada")
    server.record([tool("find")], session_id="browsing", user_id="ada")
    page.goto(server.url)
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Sessions").click()
    page.get_by_label("Filter by user").fill("ada")
    expect(page).to_have_url(re.compile("user_id=ada"))
    expect(run_rows(page)).to_have_count(2)
    server.record([tool("find")], session_id="of another user", user_id="bob")
    server.record([tool("find")], session_id="arrived later", user_id="ada")
    expect(run_rows(page).first).to_contain_text("arrived later")
    expect(run_rows(page)).to_have_count(3)
    assert_accessible(page)

    page.get_by_label("Filter by text").fill("walrus")
    expect(run_rows(page)).to_have_count(1)
    page.reload()
    expect(run_rows(page)).to_contain_text("1 not done")
    page.get_by_role("link", name=odd_id).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Session {odd_id}")
    expect(selected_row(page)).to_contain_text("pay")

    page.keyboard.press("k")
    step_pane(page).get_by_role("link", name="Run 1 of 2").click()
    expect(page).to_have_url(re.compile(f"/runs/{first}"))
    page.get_by_role("link", name=f"In session {odd_id}").click()
    expect(step_rows(page)).to_have_count(2)
    expect(selected_row(page)).to_contain_text("find")


def test_a_session_plays_across_its_runs_and_grows(page, server):
    for names in ("ab", "cd"):
        server.record([tool(f"step_{name}") for name in names], session_id="growing")
    open_session(page, server, "growing")
    expect(page.locator(".run-border")).to_have_count(2)
    expect(page.locator(".run-tick")).to_have_count(1)
    page.get_by_label("Speed").select_option("100")
    button(player(page), "Play").click()
    expect(player(page)).to_contain_text("Ended")
    expect(selected_row(page)).to_contain_text("step_d")

    server.record([tool("step_e")], session_id="growing")
    expect(page.locator(".run-border")).to_have_count(3)
    button(player(page), "Next step").click()
    expect(step_pane(page)).to_contain_text("Run 3 of 3")
    expect(player(page)).to_contain_text("5 of 5")
    assert_accessible(page)


def test_a_part_of_a_session_is_picked_by_time(page, server, expected_failures):
    expected_failures.append("404")
    for day in (10, 20):
        at = {"started_at": f"2024-03-{day}T12:00:00Z"}
        server.record([tool(f"on_day_{day}", **at)], session_id="slow", **at)
    open_session(page, server, "slow")
    expect(page.locator(".run-border").last).to_contain_text("later")
    # Ten idle days would leave no room for the bars.
    bar, track = (step_rows(page).first.locator(each).bounding_box()["width"] for each in (".track i", ".track"))
    assert bar > track / 3

    button(page, "Pick a part…").click()
    page.get_by_label("From").fill("2024-04-01T00:00")
    button(page, "Open this part").click()
    expect(page.get_by_role("alert")).to_have_text("None of its runs began in that time.")
    page.get_by_label("From").fill("2024-03-15T00:00")
    button(page, "Open this part").click()
    expect(step_rows(page)).to_contain_text(["on_day_20"])
    expect(page.get_by_text("showing 1 of 2 runs")).to_be_visible()


def test_a_session_too_long_to_read_offers_its_latest_runs(page, server, expected_failures):
    expected_failures.append("409")
    attributes = [
        {"key": "gen_ai.conversation.id", "value": {"stringValue": "endless"}},
        {"key": "gen_ai.operation.name", "value": {"stringValue": "execute_tool"}},
    ]
    spans = [
        {"traceId": f"{number:032x}", "spanId": f"{number:016x}", "name": "work", "attributes": attributes}
        | {"startTimeUnixNano": (1_700_000_000 + number) * 10**9, "endTimeUnixNano": (1_700_000_001 + number) * 10**9}
        for number in range(1, 1002)
    ]
    server.post("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    eventually(lambda: len(server.send("GET", "/api/sessions/endless").json().get("run_ids", ())) == 1001)
    open_session(page, server, "endless")
    expect(page.get_by_role("alert")).to_contain_text("up to 1,000 runs")
    page.get_by_role("link", name="The latest 50 runs").click()
    expect(page.get_by_text("showing 50 of 1,001 runs")).to_be_visible()
    expect(player(page)).to_contain_text("1 of 50")
