"""The overview, the perspectives, and a step's state, causes and lineage."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, player, selected_row, step_pane, tool

PROMPT = "You **plan** trips.\n\n- Be `brief`."


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


@pytest.fixture(scope="module")
def refund(server):
    return server.send_case("otel-openai/fail")


@pytest.fixture(scope="module")
def trip(server):
    """The address of a session of two runs, whose agent sends the decision fields."""

    def at(second):
        return {"started_at": f"2024-03-10T12:00:{second:02}Z", "duration_ms": 1000}

    plan = model_call(("system", PROMPT), ("user", "Get me a tent."), answer="I will look for one.") | at(0)
    plan |= {"step_id": "plan", "input_tokens": 1_000_000, "output_tokens": 0, "state": {"budget": 200}}
    plan |= {"reasoning": "Renting is cheaper.", "confidence": 0.8}
    plan["alternatives"] = [{"label": "Buy one", "reason": "too dear", "confidence": 1.0}]
    claim = {"op": "upsert", "id": "tent/1", "label": "A green tent", "confidence": 0.9}
    find = tool("find", caused_by=["plan"], changes=[claim], **at(2))
    metadata = {"purpose": "Plan a camping trip", "scenario": "rainy", "command": "trip --fast"}
    session = {"session_id": "trip", "agent": "planner"}
    server.record([plan, find], metadata=metadata, started_at=plan["started_at"], **session)
    pay = tool("pay", state_patch={"budget": 150}, reads=["tent/1"], **at(30))
    server.record([pay, tool("mail", error="no address", **at(32))], "gave up", started_at=pay["started_at"], **session)
    return f"{server.url}/session?id=trip"


def test_the_overview_leads_to_the_verbatim_prompt(page, trip):
    page.goto(trip)
    expect(selected_row(page)).to_contain_text("mail")
    page.get_by_role("link", name="Overview").click()
    page.reload()
    for text in ["Plan a camping trip", "rainy", "trip --fast", "Fingerprint", "Run 2", "gpt-4o-mini"]:
        expect(region(page, "Overview")).to_contain_text(text)
    assert_accessible(page)

    region(page, "Tools").get_by_role("link", name="pay").click()
    expect(selected_row(page)).to_contain_text("pay")
    page.keyboard.press("Shift+O")
    page.get_by_role("link", name="Verbatim, in its first call").click()
    page.reload()
    expect(page.get_by_label("Verbatim")).to_be_checked()
    assert step_pane(page).locator(".role-system .card-body").text_content() == PROMPT


def test_the_agent_perspective_draws_the_branches_not_taken(page, server, trip, refund):
    page.goto(f"{trip}&perspective=agent")
    for text in ["Renting is cheaper.", "80%", "not taken Buy one · too dear", "100%"]:
        expect(region(page, "Agent perspective")).to_contain_text(text)

    page.goto(f"{server.url}/runs/{refund}?perspective=agent")
    current = region(page, "Agent perspective").locator("[aria-current]")
    expect(current).to_contain_text("amount=599.0")
    expect(current).to_contain_text("offered, not chosen lookup_order")
    assert_accessible(page)
    page.keyboard.press("ArrowRight")
    expect(current).to_contain_text("Sorry")


def test_the_user_perspective_has_only_what_they_saw(page, server, refund):
    page.goto(f"{server.url}/runs/{refund}?perspective=user")
    seen = region(page, "User perspective")
    expect(seen).to_contain_text(re.compile(r"Order A-1042.*Waiting for \d+ ms so far.*still to come"))
    expect(seen).not_to_contain_text("issue_refund")
    assert_accessible(page)
    page.keyboard.press("End")
    expect(seen.locator("[aria-current]")).to_contain_text(re.compile("after a wait of 314 ms.*Sorry"))
    expect(seen).not_to_contain_text("Waiting")


def test_the_system_and_business_perspectives_count_up_to_the_step(page, trip):
    page.goto(f"{trip}&perspective=system")
    system = region(page, "System perspective")
    expect(system).to_contain_text("Time in tools3.00 s of 3.00 s")
    expect(system).to_contain_text("mail no address")
    assert_accessible(page)
    button(system, "Tool call find").click()
    expect(system).to_contain_text("Time in tools1.00 s of 3.00 s")
    expect(system).to_contain_text("Errors0 of 1")

    page.keyboard.press("Shift+V")
    business = region(page, "Business perspective")
    expect(business).to_contain_text("Cost so far$0.15 of $0.15")
    expect(business.locator("[aria-current]")).to_contain_text(["not judged", "planner"])
    page.keyboard.press("j")
    expect(business.locator("[aria-current]").first).to_contain_text("task not done")
    assert_accessible(page)


def test_state_carries_over_a_session_and_is_found_by_time(page, trip):
    page.goto(trip)
    expect(selected_row(page)).to_contain_text("mail")
    page.keyboard.press("k")
    page.keyboard.press("4")
    expect(region(page, "What changed")).to_contain_text("budget: 200 → 150")
    entity = step_pane(page).get_by_role("link", name="A green tent")
    expect(entity).to_have_attribute("href", "/entity?session=trip&id=tent%2F1")
    expect(step_pane(page)).to_contain_text("Get me a tent.")
    assert_accessible(page)

    field = page.get_by_label("State at")
    minute = field.input_value()[:16]
    field.fill(f"{minute}:10")
    field.press("Enter")
    expect(selected_row(page)).to_contain_text("find")
    expect(region(page, "What changed")).to_contain_text("A green tent")
    field.fill("2020-01-01T00:00")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("No step had ended by then.")


def test_causes_are_walked_in_both_directions(page, server, trip, refund):
    page.goto(f"{server.url}/runs/{refund}?view=causes")
    expect(step_pane(page)).to_contain_text("gpt-4o-mini asked for it.")
    expect(region(page, "Caused by")).to_contain_text("exact")
    assert_accessible(page)
    region(page, "Caused by").get_by_role("link").click()
    expect(region(page, "Caused by")).to_contain_text("lookup_order")
    expect(region(page, "Caused")).to_contain_text("issue_refund")

    page.goto(f"{trip}&view=causes")
    expect(region(page, "Caused by")).to_contain_text("heuristic")
    region(page, "Caused by").get_by_role("link").click()
    expect(region(page, "Read").get_by_role("link", name="tent/1")).to_be_visible()
    expect(region(page, "Wrote")).to_contain_text("budget")
    expect(page).to_have_url(re.compile(r"/session\?id=trip"))


def test_an_invented_value_is_flagged_without_a_click_and_after_the_payload(page, server, refund):
    log = []
    page.on("request", lambda request: log.append(f"asked {request.url}"))
    page.on("response", lambda response: log.append(f"got {response.url}"))
    open_run(page, server, refund)
    flag = step_pane(page).locator(".callout").filter(has_text="brought in a value from nowhere")
    expect(flag).to_contain_text("amount: 599.0")
    step = f"{server.url}/api/steps/{server.steps(refund, 'tool_call')[1]['id']}"
    before = log[: log.index(f"got {step}")]
    assert not [each for each in before if re.search("/(lineage|narration|overview|entities|decisions)", each)]

    flag.get_by_role("link", name="The call that first said it").click()
    expect(step_pane(page).locator("mark")).to_have_text("599.0")
    page.go_back()
    region(page, "Sources").get_by_role("link", name="the user's message").click()
    expect(player(page)).to_contain_text("1 of 5")
    expect(step_pane(page).locator(".role-user mark")).to_have_text("A-1042")


def test_a_phrase_is_selected_or_typed_and_followed_back(page, server):
    open_run(page, server, server.send_case("otel-openai/pass"))
    page.keyboard.press("End")
    answer = step_pane(page).get_by_text("Refund R-77 for 59.90 is on its way.")
    answer.scroll_into_view_if_needed()
    box = answer.evaluate("""({firstChild: text}) => {
        const range = new Range();
        range.setStart(text, 7);
        range.setEnd(text, 11);
        return range.getBoundingClientRect().toJSON();
    }""")
    page.mouse.move(box["left"], box["top"] + 5)
    page.mouse.down()
    page.mouse.move(box["right"], box["top"] + 5)
    page.mouse.up()
    page.get_by_role("link", name="Trace this phrase").click()
    expect(page.get_by_label("Trace a phrase")).to_have_value("R-77")
    expect(step_pane(page)).to_contain_text("from the result of issue_refund")
    button(page, "Further back: what issue_refund was given").click()
    button(page, "Further back: what lookup_order was given").click()
    expect(step_pane(page).locator(".trail .trail .trail")).to_contain_text("from the user's message")
    assert_accessible(page)

    page.keyboard.press("f")
    page.keyboard.type("ARRIVED TORN\n")
    expect(page).to_have_url(re.compile("trace=ARRIVED"))
    page.reload()
    expect(step_pane(page).locator(".trail")).to_contain_text("heuristic")
    step_pane(page).get_by_role("link", name="the user's message").click()
    expect(step_pane(page).locator("mark")).to_have_text("arrived torn")


def test_a_hung_run_opens_on_its_running_step_whose_sum_is_traced_in_parts(page, server):
    run_id = server.post("/api/ingest/run", {"agent": "stuck"})["run_id"]
    call = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"sum": "1200 + 350"}'}}
    asked = model_call(("user", "I paid $1,200 and then $350."))
    asked["output"] = {"role": "assistant", "tool_calls": [call]}
    hung = {"type": "tool_call", "name": "add", "input": {"sum": "1200 + 350"}}
    hung["metadata"] = {"agent_debugger.pending": True}
    server.post("/api/ingest/steps", {"steps": [step | {"run_id": run_id} for step in (asked, hung)]})
    page.goto(f"{server.url}/runs/{run_id}?perspective=user&view=lineage")
    expect(step_pane(page)).to_contain_text("running since")
    expect(region(page, "User perspective")).to_contain_text("No answer since")
    expect(step_pane(page).locator(".trail .trail > header")).to_have_text(["1200", "350"])


def test_every_tab_fits_a_narrow_window_and_the_graph_outlasts_a_step(page, trip):
    page.set_viewport_size({"width": 900, "height": 800})
    page.goto(f"{trip}&view=entities")
    graph = page.locator(".entity-graph").element_handle()
    for name in ["Notes", "Business"]:
        expect(button(page, name)).to_be_in_viewport(ratio=1)
    page.keyboard.press("k")
    expect(step_pane(page).get_by_role("heading", level=2).first).to_have_text("pay")
    assert graph.evaluate("(graph) => graph.isConnected")
    assert graph.bounding_box()["height"] > 0.7 * step_pane(page).bounding_box()["height"]
