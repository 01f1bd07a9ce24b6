"""Prices, the index and the health of ingest."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, run_rows
from tests.server import eventually


def test_a_price_reprices_an_earlier_run(page, server):
    call = model_call(("user", "Hi")) | {"name": "home-7b", "input_tokens": 1_000_000, "output_tokens": 500_000}
    run_id = server.record([call])
    assert server.run(run_id)["cost_usd"] is None
    page.goto(f"{server.url}/settings")
    form = page.get_by_role("form", name="Prices")
    button(form, "Add a price").click()
    form.get_by_label("Priced model").fill("home-*")
    form.get_by_label("Input").fill("$2")
    form.get_by_label("Output").fill("cheap")
    button(form, "Save prices").click()
    expect(form.get_by_role("alert")).to_contain_text("The output price of home-* must be a number")
    assert_accessible(page)

    form.get_by_label("Output").fill("0.5")
    button(form, "Add a price").click()
    button(form, "Save prices").click()
    expect(form.get_by_role("status")).to_contain_text("Saved")
    eventually(lambda: server.run(run_id)["cost_usd"] == 2.25)

    page.reload()
    expect(form.get_by_label("Output")).to_have_value("0.5")
    button(form, "Remove this price").click()
    button(form, "Save prices").click()
    eventually(lambda: server.run(run_id)["cost_usd"] is None)


def test_reindexing_says_when_it_is_done(page, server):
    server.record([])
    page.goto(f"{server.url}/settings")
    section = page.get_by_role("region", name="Index")
    with page.expect_request(lambda request: request.method == "POST" and request.url.endswith("/api/reindex")):
        button(section, "Reindex").click()
    expect(section.get_by_role("status")).to_have_text("Done")


def test_the_health_panel_tells_what_came_in_and_what_was_refused(page, server):
    span = {"traceId": "ab" * 16, "spanId": "cd" * 8, "name": "GET /ping", "startTimeUnixNano": "1"}
    server.post("/v1/traces", {"resourceSpans": [{"scopeSpans": [{"spans": [span, span | {"traceId": ""}]}]}]})
    assert server.send("POST", "/v1/traces", b"{cut off").status_code == 400
    losses = server.get("/api/health/ingest")["losses"]
    assert sorted(loss["kind"] for loss in losses) == ["dropped", "refused"]

    page.goto(f"{server.url}/settings#health")
    panel = page.get_by_role("region", name="Ingest health")
    expect(panel.get_by_role("row", name="OTLP over HTTP").get_by_role("cell")).to_contain_text(["1", "1", "0"])
    for loss in losses:
        expect(panel.get_by_role("article").filter(has_text=loss["reason"])).to_contain_text(loss["kind"])
    assert_accessible(page)
    panel.get_by_role("link", name="1 trace with no agent").click()
    expect(run_rows(page).filter(has_text="GET /ping")).to_be_visible()


def test_what_is_not_saved_yet_outlasts_a_look_at_another_group(page, server):
    page.goto(f"{server.url}/settings#redaction")
    patterns, groups = page.get_by_label("Your own patterns"), page.get_by_role("navigation", name="Sections")
    patterns.fill("order [0-9]+")
    groups.get_by_role("link", name="General").click()
    expect(page.get_by_role("form", name="Prices")).to_be_visible()
    expect(patterns).to_be_hidden()
    groups.get_by_role("link", name="Data").click()
    expect(patterns).to_be_visible()
    expect(patterns).to_have_value("order [0-9]+")
