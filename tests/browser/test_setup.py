"""Getting in: the first run, the settings and signing in."""

import subprocess

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, run_rows, selected_row, tool
from tests.server import eventually


def test_the_empty_page_shows_how_to_connect_until_a_run_arrives(page, new_server, expected_failures):
    server = new_server().start()
    page.goto(f"http://127.0.0.1:{server.dashboard_port}")
    commands = page.locator("pre").first
    expect(commands).to_contain_text(f"OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:{server.otlp_port}")
    expect(commands).to_contain_text("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY")
    expect(commands).not_to_contain_text("Bearer")
    expect(page.get_by_text("agent-debugger demo")).to_be_visible()
    button(page, "OTLP over gRPC").click()
    expect(commands).to_contain_text(f"http://127.0.0.1:{server.grpc_port}")

    button(page, "Native API").click()
    run_in_shell(commands.inner_text())
    expect(run_rows(page)).to_contain_text(["It is 3."])

    expected_failures.append("net::ERR_")
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(run_rows(page)).to_have_count(1)


def test_a_generated_token_is_shown_once_and_works_in_the_snippet(page, server):
    page.goto(f"{server.url}/settings")
    section = page.get_by_role("region", name="Ingest token")
    button(section, "Generate").click()
    token = section.locator("pre").inner_text()
    assert server.send("POST", "/api/ingest/run", {"agent": "a"}).status_code == 401

    page.reload()
    button(page, "Native API").click()
    expect(page.locator("body")).not_to_contain_text(token)
    run_in_shell(f"TOKEN={token}\n{page.locator('pre').inner_text()}")
    assert eventually(lambda: server.get("/api/runs?status=completed")["runs"])[0]["tool_calls"] == 1

    page.get_by_label("New ingest token").fill("a-token-of-my-own")
    button(section, "Set").click()
    button(page, "Replace").click()
    expect(page.get_by_label("New ingest token")).to_have_value("")
    server.post("/api/ingest/run", {"agent": "a"}, {"Authorization": "Bearer a-token-of-my-own"})

    button(section, "Clear").click()
    expect(section).to_contain_text("not set")
    server.post("/api/ingest/run", {"agent": "a"})


def test_the_model_is_saved_and_its_key_never_comes_back(page, server):
    page.goto(f"{server.url}/settings")
    page.get_by_label("Base URL").fill(f"{server.url}/v1")
    page.get_by_label("Model name").fill("small")
    page.get_by_label("API key").fill("a-secret")
    button(page, "Save").click()
    expect(page.get_by_role("form", name="Model").get_by_role("status")).to_have_text("Saved")

    page.reload()
    expect(page.get_by_label("Base URL")).to_have_value(f"{server.url}/v1")
    expect(page.get_by_label("API key")).to_have_value("")
    page.get_by_label("Model name").fill("")
    button(page, "Save").click()
    expect(page.get_by_role("form", name="Model").get_by_role("status")).to_have_text("Saved")
    saved = server.get("/api/settings")
    assert (saved["model_name"], saved["model_key"]["is_set"]) == (None, True)

    button(page, "Remove the key").click()
    expect(page.get_by_role("form", name="Model")).to_contain_text("not set")


def test_signing_in_leads_to_the_page_that_was_asked_for(page, new_server, expected_failures):
    expected_failures.append("401")
    token = "the-admin-token-of-this-test"
    server = new_server(AGENT_ADMIN_TOKEN=token).start()
    page.goto(f"{server.url}/runs/{server.record([tool('first'), tool('second')])}")
    expect(page.get_by_text("AGENT_ADMIN_TOKEN")).to_be_visible()
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_be_visible()
    assert_accessible(page)
    sign_in(page, token)
    button(page, "Play").click()
    expect(selected_row(page)).to_contain_text("second")

    page.context.clear_cookies()
    page.keyboard.press("g")
    sign_in(page, token)
    expect(run_rows(page)).to_have_count(1)
    button(page, "Sign out").click()
    expect(page.get_by_label("Token", exact=True)).to_be_visible()


def sign_in(page, token):
    page.get_by_label("Token", exact=True).fill(token)
    page.keyboard.press("Enter")


def run_in_shell(commands):
    subprocess.run(["sh", "-ec", f"export no_proxy=127.0.0.1\n{commands}"], check=True, capture_output=True, timeout=60)
