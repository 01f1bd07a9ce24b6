"""The diff of two runs, and the ways to it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, run_rows, selected_row, step_pane, tool


@pytest.fixture(scope="module")
def refunds(server):
    return server.send_case("otel-openai/pass"), server.send_case("otel-openai/fail")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def open_diff(page, server, a, b):
    page.goto(f"{server.url}/diff?a={a}&b={b}")
    return region(page, "Aligned steps")


def test_the_cause_is_under_three_clicks_from_the_list(page, server, refunds):
    page.goto(f"{server.url}/?agent=support-agent")
    expect(run_rows(page)).to_have_count(2)
    run_rows(page).filter(has_text="error survived").click()
    page.get_by_role("link", name="nearest passing").click()
    expect(region(page, "First divergence").locator(".change-side")).to_have_text(["A59.9", "B599.0"])
    expect(page.get_by_text("it has the same first request")).to_contain_text("its success is assumed")
    expect(region(page, "First difference in action")).to_have_count(0)
    expect(region(page, "Totals").get_by_role("row").nth(2)).to_contain_text("562")

    rows = region(page, "Aligned steps")
    expect(rows).not_to_contain_text("exceeds order total")
    button(rows, "Show 2 echoes (1 with an error)").click()
    expect(rows).to_contain_text("exceeds order total")
    assert_accessible(page)


def test_the_keyboard_alone_leads_from_the_list_through_the_diff(page, server, refunds):
    passing, failing = refunds
    page.goto(f"{server.url}/?agent=support-agent")
    expect(run_rows(page)).to_have_count(2)
    for key in "jxjxc":
        page.keyboard.press(key)
    expect(page).to_have_url(f"{server.url}/diff?a={passing}&b={failing}")

    page.goto(f"{server.url}/?agent=support-agent&problems=true")
    expect(run_rows(page)).to_have_count(1)
    for key in "jn":
        page.keyboard.press(key)
    expect(region(page, "First divergence")).to_contain_text("599.0 in B, 59.9 in A")
    page.keyboard.press("j")
    page.reload()
    expect(page.locator(".diff-row[aria-current=true]")).to_contain_text("diverges")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"/runs/{failing}"))
    expect(step_pane(page)).to_contain_text("599.0")


def test_the_diff_waits_for_a_passing_run(page, server):
    failing = server.record([tool("ping")], error="no route", agent="lonely", metadata={"task_id": 3})
    page.goto(f"{server.url}/diff?b={failing}")
    expect(page.get_by_role("heading", name="No passing run to compare with")).to_be_visible()
    server.record([tool("ping")], agent="lonely", metadata={"task_id": 3})
    expect(page.get_by_text("it has the same task_id")).to_be_visible()
    expect(region(page, "How the runs ended")).to_contain_text("no route")


def test_wording_setup_and_action_are_told_apart(page, server):
    def trial(system, request, seat):
        return server.record([model_call(("system", system), ("user", request)), tool("book", input={"seat": seat})])

    a = trial("Be brief and kind.", "A window seat, please", 9007199254740993)
    b = trial("Be brief and <b>firm</b>.", "A window seat, thanks", 9007199254740995)
    open_diff(page, server, a, b)
    expect(region(page, "First divergence").locator("del")).to_contain_text(["kind", "please"])
    expect(region(page, "Setup").locator(".side-b")).to_have_text("BBe brief and <b>firm</b>.")
    action = region(page, "First difference in action")
    expect(action.locator(".change-side")).to_have_text(["A9007199254740993", "B9007199254740995"])
    assert_accessible(page)


def test_a_tall_value_shows_its_top_first(page, server):
    a, b = (server.record([tool("read", output="\n".join(f"{side}{n}" for n in range(60)))]) for side in "ab")
    open_diff(page, server, a, b)
    first = region(page, "First divergence")
    expect(region(page, "Totals")).to_be_in_viewport()
    button(first, "Show the rest").click()
    expect(region(page, "Totals")).not_to_be_in_viewport()


def test_equal_steps_and_retries_are_folded(page, server):
    same = [tool(f"same_{number}") for number in range(5)]
    a, b = server.record(same), server.record([*same, tool("extra")])
    rows = open_diff(page, server, a, b)
    expect(rows.get_by_role("link")).to_have_text([re.compile("extra")])
    button(rows, "Show 5 equal steps").click()
    expect(rows.get_by_role("link")).to_have_count(11)
    rows.get_by_role("link", name="same_3").first.click()
    expect(page).to_have_url(re.compile(f"/runs/{a}"))
    expect(selected_row(page)).to_contain_text("same_3")

    rows = open_diff(page, server, a, server.record([tool("same_0", error="timed out"), *same]))
    expect(rows).to_contain_text("1 retried step")
    open_diff(page, server, a, a)
    expect(page.get_by_text("These runs took the same steps.")).to_be_visible()


def test_a_link_opens_on_its_row_of_a_long_diff(page, server):
    a, b = (server.record([tool(f"step_{n}", output=f"{side}{n}") for n in range(1500)]) for side in "ab")
    page.goto(f"{server.url}/diff?a={a}&b={b}&show=all&row={server.steps(b)[1200]['id']}")
    selected = page.locator(".diff-row[aria-current=true]")
    expect(selected).to_contain_text("step_1200")
    expect(selected).to_be_in_viewport()
    assert page.locator(".diff-row").count() < 100
    page.keyboard.press("k")
    expect(selected).to_contain_text("step_1199")


def test_a_diff_is_asked_for_before_the_page_loads_and_only_once(page, server, refunds):
    rows = open_diff(page, server, *refunds)
    expect(rows).to_be_visible()
    asked = page.evaluate("performance.getEntriesByType('resource').filter((each) => each.name.includes('/api/diff'))")
    assert [each["initiatorType"] for each in asked] != ["fetch"]
    assert len(asked) == 1
