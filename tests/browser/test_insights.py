"""Statistics, batches, patterns, rules and suspects, over one fleet of runs."""

import re
from pathlib import Path

import duckdb
import pytest
from playwright.sync_api import expect

from agent_debugger.model.traits import _PHRASES
from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, open_run, run_rows, selected_row, step_pane, step_rows, tool
from tests.insights import fleet

MARKUP = "<img src=x onerror=alert(1)>"
TASKS = 24
BROKEN = 18


@pytest.fixture(scope="module", autouse=True)
def runs(server):
    """Version 2 has another prompt, and fails the tasks on which it calls a tool that breaks."""
    fleet.send(server, [one_run(version, task) for version in (1, 2) for task in range(TASKS)])
    fleet.send(server, [fleet.run("lookup", agent="shop", at=60, tier=MARKUP)])


def one_run(version, task):
    fails = version == 2 and task < BROKEN
    tools = ["lookup", (MARKUP, {}, f"{MARKUP} order {task + 100} is locked")] if fails else ["lookup"]
    return fleet.run(
        *tools,
        agent="shop",
        version=str(version),
        task_id=task,
        at=version * 3600,
        outcome="failure" if fails else "success",
        prompt="Be careful." if version == 1 else "Be quick.",
    )


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def chips(page):
    return page.get_by_role("list", name="Filters").get_by_role("listitem")


def test_figures_open_their_runs_and_two_groups_compare(page, server):
    page.goto(f"{server.url}/stats?agent=shop&group_by=version")
    groups = page.get_by_role("table", name="Groups")
    expect(run_rows(page)).to_contain_text(["+", "25%", "too small to judge"])
    expect(page.get_by_role("main")).to_contain_text("1 completed run has no outcome")
    expect(region(page, "Over time")).to_contain_text("Tokens per step")
    expect(page.get_by_role("main")).not_to_contain_text("Confidence")
    assert_accessible(page)

    link(groups, f"{BROKEN} failed").click()
    expect(chips(page)).to_have_text(["Version: 2", "Failures"])
    expect(run_rows(page)).to_have_count(BROKEN)
    page.go_back()
    page.get_by_role("link", name="Success over time").press("ArrowDown")
    expect(region(page, "Over time")).to_contain_text("25% 12% to 45%")
    page.keyboard.press("Enter")
    expect(run_rows(page)).to_have_count(TASKS)

    page.go_back()
    page.get_by_label("Compare 1").check()
    page.get_by_label("Compare 2").check()
    page.keyboard.press("c")
    expect(page.get_by_role("row", name="Success")).to_contain_text(re.compile("100%.*25%.*−75 pts.*B is lower"))
    expect(region(page, "System prompts").get_by_role("insertion")).to_contain_text("quick")
    assert_accessible(page)


def test_a_group_with_no_value_adds_to_what_the_runs_lack(page, server):
    page.goto(f"{server.url}/stats?agent=shop&lacks=version&group_by=metadata.task_id")
    link(page, "(none)").click()
    expect(chips(page)).to_have_text(["No version and no task_id"])
    expect(run_rows(page)).to_have_count(1)
    link(page, "Statistics").click()
    page.get_by_label("Group by").select_option("metadata.tier")
    expect(link(page, MARKUP)).to_be_visible()


def test_batches_are_found_and_a_regression_opens_its_diff(page, server):
    page.goto(f"{server.url}/batches?agent=shop")
    expect(region(page, "Summary")).to_contain_text(f"Regressed: {BROKEN}.")
    assert_accessible(page)
    page.keyboard.press("w")
    button(page, f"Fixed {BROKEN}").click()
    expect(run_rows(page)).to_have_count(BROKEN)
    run_rows(page).first.click()
    expect(page).to_have_url(re.compile(r"/diff\?a=\w+&b=\w+"))


def test_a_pattern_and_an_error_lead_to_their_runs(page, server):
    page.goto(f"{server.url}/patterns?agent=shop&kind=failure")
    pattern = region(page, "Patterns").get_by_role("listitem").first
    expect(pattern).to_contain_text(re.compile(f"adjusted p < 0.0001.*{BROKEN} of {BROKEN}"))
    expect(region(page, "Errors")).to_contain_text(f"{BROKEN} runs")
    expect(page.locator("main img")).to_have_count(0)
    assert_accessible(page)

    pattern.get_by_role("heading").get_by_role("link").click()
    expect(chips(page)).to_have_text([f"Runs that call {MARKUP}"])
    expect(run_rows(page)).to_have_count(BROKEN)
    page.keyboard.press("s")
    with page.expect_download() as download:
        page.get_by_role("link", name="Runs .parquet").click()
    assert len(duckdb.read_parquet(str(download.value.path()))) == BROKEN

    page.go_back()
    button(page, "Satisfaction").click()
    expect(region(page, "Patterns")).to_contain_text("No satisfaction pattern is beyond chance")
    region(page, "Errors").get_by_role("link", name="Example").click()
    expect(selected_row(page)).to_contain_text("is locked")


def test_the_chips_word_every_trait_as_the_server_does():
    wording = (Path(__file__).parents[2] / "dashboard/src/runs/wording.ts").read_text(encoding="utf-8")
    assert [kind for kind, words in _PHRASES.items() if not re.search(rf'{kind}\W+"{re.escape(words)}"', wording)] == []


def test_a_rule_is_previewed_saved_and_leads_to_the_call(page, server):
    page.goto(f"{server.url}/rules?agent=shop")
    button(page, "New rule").click()
    page.get_by_label("Never call").fill("<img*")
    expect(region(page, "Preview")).to_contain_text(f"It would flag {BROKEN} of 49 runs")
    assert server.get("/api/rules")["rules"] == []
    assert_accessible(page)
    button(page, "Save").click()

    button(page, "Edit").click()
    page.get_by_label("Seconds").fill("90")
    button(page, "Save").click()
    link(page, "never <img*, at most 90 s").click()
    expect(chips(page)).to_contain_text(["Breaks the rule"])
    expect(link(page, "breaks a rule")).to_have_count(BROKEN)
    link(page, "breaks a rule").first.click()
    expect(region(page, "Flags")).to_contain_text(f"It called {MARKUP}.")
    step_rows(page).first.click()
    link(page, "Go to the call").click()
    expect(selected_row(page)).to_contain_text(MARKUP)

    page.goto(f"{server.url}/rules")
    button(page, "Delete this rule").click()
    button(page, "Delete").click()
    expect(page.get_by_role("heading", name="No rules yet")).to_be_visible()


def test_a_quiet_failure_opens_on_its_first_suspect_unless_the_user_has_stirred(page, server):
    again = tool("poll", input={"job": "7"}, output="pending")
    steps = [tool("start"), *[again] * 5, tool("pay", output="Error: the card was declined"), tool("end")]
    run_id = server.record(steps)
    server.call("PATCH", f"/api/runs/{run_id}", {"outcome": "failure"})
    first, second = (each["step_id"] for each in server.get(f"/api/runs/{run_id}/suspects")["suspects"][:2])
    open_run(page, server, run_id)
    expect(step_pane(page)).to_have_attribute("data-step", first)
    expect(region(page, "Suspects")).to_contain_text("heuristics")
    expect(step_rows(page).filter(has_text="suspect").first).to_contain_text("poll")
    assert_accessible(page)
    page.keyboard.press("x")
    expect(step_pane(page)).to_have_attribute("data-step", second)
    step_rows(page).filter(has_text="error?").click()
    expect(step_pane(page)).to_contain_text("An error, at a guess")

    held = []
    page.route("**/suspects?*", lambda route: held.append(route))
    with page.expect_request("**/suspects?*"):
        open_run(page, server, run_id)
    shown = step_pane(page).get_attribute("data-step")
    page.keyboard.press("Shift")
    held[0].continue_()
    expect(region(page, "Suspects")).to_be_visible()
    assert step_pane(page).get_attribute("data-step") == shown != first
