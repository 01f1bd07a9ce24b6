"""One run: its header, its tree and its chart."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, player, selected_row, step_pane, step_rows, tool


def test_a_failed_run_opens_on_its_innermost_failure(page, server):
    open_run(page, server, server.send_case("pydantic-ai-multi/fail"))
    expect(selected_row(page)).to_contain_text("issue_refund")
    expect(selected_row(page)).to_have_attribute("aria-level", "3")
    expect(step_pane(page)).to_contain_text("amount 599.0 exceeds order total 59.9")
    expect(step_pane(page).get_by_role("article").filter(has_text="Arguments")).to_contain_text("599.0")

    button(page, "Details").click()
    expect(step_pane(page)).to_contain_text("gen_ai.tool.name")
    expect(step_pane(page)).to_contain_text("exception.stacktrace")


def test_plumbing_and_branches_fold(page, server):
    run_id = server.send_case("pydantic-ai-multi/pass")
    steps = server.steps(run_id)
    real = [step for step in steps if not step["plumbing"]]
    open_run(page, server, run_id)
    expect(step_rows(page)).to_have_count(len(real))
    page.keyboard.press("p")
    expect(step_rows(page)).to_have_count(len(steps))
    page.keyboard.press("Home")
    page.keyboard.press("o")
    expect(step_rows(page)).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(step_rows(page)).to_have_count(len(steps))


def test_a_running_run_grows_and_its_new_steps_can_be_stepped_to(page, server):
    run_id = server.post("/api/ingest/run", {"agent": "live"})["run_id"]
    page.goto(f"{server.url}/runs/{run_id}")
    expect(page.get_by_text("They will appear here as they arrive.")).to_be_visible()
    for count, name in enumerate(["one", "two", "three"], start=1):
        server.post("/api/ingest/step", tool(name, run_id=run_id, reasoning=f"because of {name}"))
        expect(step_rows(page)).to_have_count(count)
        page.keyboard.press("ArrowRight")
        expect(step_pane(page)).to_contain_text(f"because of {name}")
    server.post(f"/api/ingest/run/{run_id}/fail", {"error": "out of patience"})
    expect(page.get_by_text("out of patience", exact=True)).to_be_visible()


def test_a_long_run_draws_only_the_rows_in_view(page, server):
    steps = [tool(f"tool_{number}") for number in range(2000)]
    steps[1500]["error"] = "deep trouble"
    open_run(page, server, server.record(steps))
    expect(selected_row(page)).to_contain_text("tool_1500")
    expect(selected_row(page)).to_be_in_viewport()
    assert step_rows(page).count() < 60


def counted_call(tokens_in):
    return model_call(("user", f"About {tokens_in}.")) | {"input_tokens": tokens_in, "output_tokens": 10}


def test_the_chart_shows_tokens_and_how_full_the_window_is(page, server):
    open_run(page, server, server.record([counted_call(tokens) for tokens in (1000, 64_000, 120_000)]))
    chart = page.get_by_role("region", name="Token chart")
    chart.locator(".column").nth(1).click()
    expect(player(page)).to_contain_text("2 of 3")
    expect(chart).to_contain_text("64,000 in")
    expect(step_pane(page)).to_contain_text("50% of the 128K window")
    button(chart, "Window").click()
    page.reload()
    expect(chart.get_by_role("img", name="At most 94% full")).to_be_visible()
    expect(chart.locator(".nearly-full")).to_have_count(1)


def test_new_prices_reach_an_open_run(page, server):
    open_run(page, server, server.record([counted_call(1_000_000) | {"name": "home-made"}]))
    expect(step_pane(page)).to_contain_text("Cost–")
    server.call("PATCH", "/api/settings", {"prices": {"home-made": {"input_mtok": 7, "output_mtok": 0}}})
    expect(step_pane(page)).to_contain_text("Cost$7.00")


def test_the_outcome_is_set_and_undone(page, server):
    run_id = server.record([tool("work")])
    open_run(page, server, run_id)
    nearest = page.get_by_role("link", name="Compare with the nearest passing run")
    expect(nearest).to_have_attribute("href", f"/diff?b={run_id}")
    expect(nearest).not_to_contain_class("primary")
    button(page, "No").click()
    expect(nearest).to_contain_class("primary")
    assert server.run(run_id)["outcome"] == "failure"
    button(page, "No").click()
    expect(nearest).not_to_contain_class("primary")
    assert server.run(run_id)["outcome"] is None


def test_a_sub_agent_links_to_its_own_run(page, server):
    child = server.record([tool("dig")], agent="digger")
    open_run(page, server, server.record([{"type": "sub_agent", "name": "digger", "metadata": {"run_id": child}}]))
    expect(step_pane(page).get_by_role("link", name="Open this sub-agent's run")).to_be_visible()
    assert_accessible(page)
    selected_row(page).get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("digger")


def test_a_transcript_says_once_that_it_has_no_times_or_tokens(page, server):
    messages = [{"role": "user", "content": "Hello?"}, {"role": "assistant", "content": "Hello."}]
    open_run(page, server, server.post("/api/import", {"messages": messages})["run_ids"][0])
    expect(step_pane(page)).to_contain_text("tokens, by length")
    expect(page.get_by_role("main")).to_contain_text("times, token counts")
    expect(page.get_by_role("main")).not_to_contain_text("–")
    expect(page.get_by_role("region", name="Token chart")).to_have_count(0)


def test_the_keyboard_alone_reaches_all_of_a_run(page, server):
    server.send_case("otel-openai/pass")
    open_run(page, server, server.send_case("otel-openai/fail"))
    expect(step_pane(page)).to_contain_text("599.0")
    assert_accessible(page)
    page.keyboard.press("[")
    expect(step_pane(page).locator(".message")).to_have_count(5)
    for key in "awv":
        page.keyboard.press(key)
    expect(page.get_by_label("Verbatim")).to_be_checked()
    expect(button(page, "Window")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Fold what was kept")).to_be_visible()

    dialogs = {"r": '"messages"', "i": "Fields", "c": "same request", "B": "Any error", "J": "A number", "?": "Slower"}
    for key, text in dialogs.items():
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_contain_text(text)
        assert_accessible(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)

    page.keyboard.press("2")
    expect(step_pane(page)).to_contain_text("Identity")
    page.keyboard.press("e")
    expect(selected_row(page)).to_contain_text("issue_refund")
    page.keyboard.press("n")
    expect(page.get_by_role("main")).to_contain_text("59.9")
    expect(page).to_have_url(re.compile("/diff"))


def test_a_run_that_hangs_opens_on_what_it_is_doing(page, server):
    run_id = server.post("/api/ingest/run", {"agent": "hung"})["run_id"]
    steps = [tool("first"), tool("stuck", metadata={"agent_debugger.pending": True}), tool("beside")]
    server.post("/api/ingest/steps", {"steps": [step | {"run_id": run_id} for step in steps]})
    open_run(page, server, run_id)
    expect(selected_row(page)).to_contain_text("stuck")
    expect(step_pane(page)).to_contain_text("running since")
    expect(page.get_by_text("Last heard")).to_be_visible()
