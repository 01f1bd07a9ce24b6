"""The caption, the narration's pane and an agent's last minutes."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, open_run, step_pane, tool
from tests.scripted_model import ScriptedModel


@pytest.fixture
def model(server):
    made = ScriptedModel()
    server.call("PATCH", "/api/settings", {"model_url": made.url, "model_name": "small"})
    yield made
    server.call("PATCH", "/api/settings", {"model_url": None})
    made.close()


def beats(page):
    return page.get_by_role("listbox", name="Narration").get_by_role("option")


def test_the_caption_follows_the_step_is_read_out_and_can_be_switched_off(page, server):
    run_id = server.record([tool("read_file"), tool("move_file", input={"to": "<b>b.txt</b>"})])
    open_run(page, server, run_id)
    caption = page.get_by_role("region", name="Caption")
    page.keyboard.press("j")
    expect(caption.locator("[aria-live]")).to_have_text("The agent called move_file with to “<b>b.txt</b>”.")
    page.keyboard.press("d")
    expect(caption).to_be_hidden()
    page.wait_for_url(f"**step={server.steps(run_id)[1]['id']}")
    page.reload()
    expect(step_pane(page)).to_contain_text("Arguments")
    expect(caption).to_be_hidden()
    page.keyboard.press("d")
    expect(caption).to_contain_text("move_file")


def test_the_model_is_asked_only_on_request_and_its_lie_is_flagged(page, server, model):
    may_answer = threading.Event()

    def script(window):
        may_answer.wait(30)
        return "It used pay for 599.0." if "pay" in window else "It used look_up."

    model.script = script
    run_id = server.record([tool("look_up"), tool("pay", input={"amount": 59.9}), *[tool("look_up")] * 300])
    page.goto(f"{server.url}/runs/{run_id}?perspective=narration")
    expect(page.get_by_text(f"to small at {model.url.split('/')[2]}")).to_be_visible()
    assert model.requests == []

    button(page, "Ask the model").click()
    expect(page.get_by_role("progressbar", name="Steps told")).to_be_visible()
    may_answer.set()
    expect(beats(page).first).to_contain_text("It used look_up.")
    lie = beats(page).nth(1)
    for part in ("The agent called pay with amount 59.9.", "“599.0” is not in the step", "It used pay for 599.0."):
        expect(lie).to_contain_text(part)
    lie.click()
    expect(step_pane(page)).to_contain_text("59.9")
    expect(page.get_by_role("region", name="Caption")).to_contain_text("model flagged")
    assert_accessible(page)

    page.keyboard.press("End")
    last = beats(page).and_(page.locator("[aria-selected=true]"))
    expect(last).to_contain_text("302")
    expect(last).to_be_in_viewport(ratio=0.9)
    assert beats(page).count() < 60


def test_an_agents_last_minutes_grow_and_lead_to_the_step(page, server, model):
    model.answer_with(503, {"error": "still loading"})
    page.goto(f"{server.url}/recent?agent=owl")
    expect(page.get_by_text("Nothing happened in this time")).to_be_visible()
    server.record([tool("wake_up"), tool("hunt", error="no mice")], agent="owl")
    expect(page.locator("main [aria-live]")).to_contain_text("hunt")
    button(page, "Ask the model").click()
    expect(page.get_by_role("alert")).to_contain_text("answered 503: still loading")
    assert_accessible(page)
    page.get_by_role("link", name="The agent called wake_up.").click()
    expect(step_pane(page)).to_contain_text("wake_up")
