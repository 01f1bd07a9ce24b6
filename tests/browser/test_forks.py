"""Forks and tested blame, on the demo's runs and its scripted model."""

import re
import threading

import pytest
from playwright.sync_api import expect

from agent_debugger.cli.demo import send_demo_runs
from agent_debugger.cli.demo.model import model_server
from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, run_rows, selected_row, step_pane, step_rows

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def model_url():
    with model_server() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{model.server_port}/v1"
        model.shutdown()


@pytest.fixture
def configured(server, model_url):
    server.call("PATCH", "/api/settings", {"model_url": model_url})


@pytest.fixture(scope="module")
def demo(server):
    names = ["hotel failed", "hotel passed", "packing failed", "packing passed"]
    return dict(zip(names, (run.run_id for run in send_demo_runs(server.url, None)), strict=False))


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def test_from_the_failed_run_through_an_edit_to_the_comparison(page, server, demo, configured):
    parent = demo["hotel failed"]
    page.goto(f"{server.url}/runs/{parent}?step={server.steps(parent, 'llm_call')[3]['id']}")
    link(step_pane(page), "Fork").click()
    button(page.get_by_role("article").filter(has_text="wheelchair"), "Put back").click()
    page.get_by_label("Says", exact=True).fill("step-free")
    button(page, "Measure the effect: 20 samples, 20 controls").click()
    page.get_by_label("Samples", exact=True).fill("5")
    expect(region(page, "Estimate")).to_contain_text("10 samples")
    button(page, "First request").click()
    expect(page.get_by_role("dialog")).to_contain_text("I use a wheelchair")
    page.keyboard.press("Escape")
    assert_accessible(page)
    button(page, "Fork").click()

    pending = region(page, "Pending call of book_room")
    expect(pending).to_contain_text("5 samples")
    pending.get_by_label("Result", exact=True).fill(
        '{"booking": "KY-1", "room": "Garden twin", "access": "step-free", "total_yen": 36000}'
    )
    button(pending, "Supply and go on").click()
    effect = region(page, "Effect")
    expect(effect).to_contain_text(re.compile(r"The edit helps.*\+100 points, 95% interval"))
    expect(region(page, "Comparison").get_by_role("row")).to_contain_text(["task not done", "5 of 5", "0 of 5"])
    expect(region(page, "First divergence")).to_contain_text("wheelchair")
    assert_accessible(page)

    region(page, "Samples").get_by_role("link").first.click()
    expect(selected_row(page)).to_contain_text("live")
    expect(step_rows(page).filter(has_text="supplied")).to_contain_text("book_room")
    link(page, "this model call").click()
    link(selected_row(page), "1 fork").click()
    link(page, "Fork again").click()
    expect(page.get_by_role("article").filter(has_text="wheelchair")).to_contain_text("put back")

    page.goto(f"{server.url}/?metadata.task=book-step-free-hotel")
    expect(run_rows(page)).to_have_count(2)
    page.goto(server.url)
    page.get_by_label("Forks", exact=True).check()
    expect(run_rows(page).filter(has_text=f"fork of {parent[:8]}")).to_have_count(10)


def test_a_tool_result_is_edited_in_the_call_that_read_it_and_outlives_settings(page, server, demo, model_url):
    server.call("PATCH", "/api/settings", {"model_url": None})
    open_run(page, server, demo["packing failed"])
    step_rows(page).filter(has=page.locator("strong", has_text="get_forecast")).click()
    link(step_pane(page), "What if…").click()
    result = page.get_by_label("Result of get_forecast")
    expect(result).to_be_focused()
    result.fill('{"low": -3, "high": 2.50}')
    expect(button(page, "Fork")).to_be_disabled()

    link(region(page, "Estimate"), "Settings").click()
    page.get_by_label("Base URL").fill(model_url)
    button(page.get_by_role("form", name="Model"), "Save").click()
    expect(page.get_by_role("form", name="Model").get_by_role("status")).to_have_text("Saved")
    page.go_back()
    page.reload()
    expect(result).to_have_value('{"low": -3, "high": 2.50}')
    button(page, "First request").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"high\W+2\.50"))
    page.keyboard.press("Escape")
    button(page, "Fork").click()
    expect(region(page, "Samples")).to_contain_text("пальто")
    expect(region(page, "Edits").get_by_role("insertion").first).to_have_text("-3")

    button(page, "Delete this fork").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(selected_row(page)).to_be_visible()
    assert server.get(f"/api/runs/{demo['packing failed']}/forks")["forks"] == []


def test_a_blame_shows_its_differences_first_and_then_the_cause(page, server, demo, configured):
    page.goto(f"{server.url}/diff?a={demo['hotel passed']}&b={demo['hotel failed']}")
    link(page, "Test the blame").click()
    expect(region(page, "Differences")).to_contain_text("wheelchair")
    page.get_by_label("Samples", exact=True).fill("6")
    button(page, "Test them").click()
    expect(region(page, "Finding")).to_contain_text(re.compile("the cause is.*guessed check"))
    expect(region(page, "Differences").get_by_role("article").first).to_contain_text(
        re.compile("the cause.*wheelchair")
    )
    assert_accessible(page)


def test_markup_stays_text_and_a_call_without_content_says_why(page, server, configured):
    call = model_call(("system", MARKUP), ("user", "Hi")) | {"alternatives": [MARKUP]}
    run_id = server.record([call, {"type": "llm_call", "name": "gpt-4o-mini"}])
    page.goto(f"{server.url}/runs/{run_id}?perspective=agent")
    link(page, MARKUP).click()
    expect(page.get_by_label("Message 0, system")).to_have_value(MARKUP)
    button(page, "Fork").click()
    expect(page.get_by_role("alert")).to_contain_text("no answer to this conversation")
    expect(region(page, "Edits")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    page.goto(f"{server.url}/fork?step={server.steps(run_id)[1]['id']}")
    expect(page.get_by_role("alert")).to_contain_text("no content to run again")


def test_a_run_gives_its_base_url_and_its_test(page, server, demo):
    open_run(page, server, demo["hotel passed"])
    page.keyboard.press("u")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Ignore dates and times").check()
    expect(dialog).to_contain_text(f"OPENAI_BASE_URL={server.url}/api/runs/{demo['hotel passed']}/llm/any-time/v1")
    dialog.get_by_label("Command that runs the agent").fill("python planner.py")
    button(dialog, "Make the test").click()
    with page.expect_download() as download:
        dialog.get_by_role("button", name=re.compile(r"Download .*\.py")).click()
    assert "planner.py" in download.value.path().read_text()
