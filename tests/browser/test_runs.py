"""The list of runs."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, model_call, open_run, run_rows, tool


@pytest.fixture(scope="module")
def refunds(server):
    return server.send_case("otel-openai/pass"), server.send_case("otel-openai/fail")


def test_the_list_tells_how_each_run_went(page, server, refunds):
    server.record([tool("ping")], error="no route to the printer", agent="printer")
    page.goto(server.url)
    survived = run_rows(page).filter(has_text=refunds[1][:8])
    for text in ["Completed", "1 error survived", "support-agent", "A-1042", "could not be issued", "562", "$0.0001"]:
        expect(survived).to_contain_text(text)
    failed = run_rows(page).filter(has_text="no route to the printer")
    expect(failed).to_contain_text("Failed")
    expect(failed.get_by_role("cell", name="–", exact=True)).to_have_count(2)
    assert_accessible(page)


def test_filters_survive_a_reload(page, server, refunds):
    server.record([tool("scan", input="100% zebra")], error="jammed", agent="scanner")
    server.record([tool("scan", input="giraffe")], agent="scanner")
    page.goto(server.url)
    page.get_by_label("Agent", exact=True).select_option("scanner")
    expect(run_rows(page)).to_have_count(2)
    page.get_by_label("Filter by text").fill("100% zebra")
    expect(run_rows(page)).to_contain_text(["jammed"])
    expect(run_rows(page)).to_have_count(1)
    page.get_by_label("Status", exact=True).select_option("completed")

    page.reload()
    expect(page.get_by_text("No run matches")).to_be_visible()
    expect(page.get_by_label("Filter by text")).to_have_value("100% zebra")
    page.get_by_role("link", name="Clear filters").click()
    expect(run_rows(page).filter(has_text="support-agent")).to_have_count(2)


def test_the_list_has_pages(page, server):
    for name in ["first", "second", "third"]:
        server.record([], agent="paged", name=name)
    page.goto(f"{server.url}/?agent=paged&limit=2")
    expect(run_rows(page)).to_contain_text(["third", "second"])
    page.get_by_role("link", name="Older").click()
    page.reload()
    expect(run_rows(page)).to_contain_text(["first"])
    page.get_by_role("link", name="Newest").click()
    expect(run_rows(page)).to_contain_text(["third", "second"])


def test_sorting_and_problems_are_kept_in_the_address(page, server):
    for name, tokens in [("few", 10), ("many", 900), ("some", 50)]:
        call = model_call(("user", name)) | {"input_tokens": tokens, "output_tokens": 1}
        server.record([call, tool("save", error="disk full" if name != "some" else None)], agent="sorted")
    page.goto(f"{server.url}/?agent=sorted")
    expect(run_rows(page)).to_contain_text(["some", "many", "few"])
    button(page, "Tokens").click()
    expect(run_rows(page)).to_contain_text(["many", "some", "few"])
    button(page, "Tokens").click()
    button(page, "Problems").click()

    page.reload()
    expect(run_rows(page)).to_have_count(2)
    expect(run_rows(page)).to_contain_text(["few", "many"])
    expect(page.get_by_role("columnheader", name="Tokens")).to_have_attribute("aria-sort", "ascending")


def test_a_time_range_and_more_filters_become_chips(page, server):
    server.record([tool("dig")], agent="dated", name="ancient", started_at="2020-03-04T12:00:00Z")
    server.record([tool("dig")], agent="dated", name="recent", metadata={"task_id": 41})
    page.goto(f"{server.url}/?agent=dated")
    expect(run_rows(page)).to_have_count(2)
    page.get_by_label("Time range").select_option("Last hour")
    expect(run_rows(page)).to_have_text([re.compile("recent")])

    page.get_by_label("Time range").select_option("From, until…")
    page.get_by_label("Until", exact=True).fill("2021-01-01T00:00")
    page.get_by_label("Tool", exact=True).fill("dig")
    assert_accessible(page)
    button(page, "Apply").click()
    page.reload()
    expect(run_rows(page)).to_have_text([re.compile("ancient")])
    chips = page.get_by_role("list", name="Filters").get_by_role("listitem")
    expect(chips).to_have_text([re.compile("Until: .*2021"), "Tool: dig"])
    chips.first.get_by_role("button").click()
    expect(run_rows(page)).to_have_count(2)

    page.get_by_role("link", name="task_id 41").click()
    expect(chips).to_have_text(["task_id: 41"])
    expect(run_rows(page)).to_have_text([re.compile("recent")])
    assert_accessible(page)


def test_a_filter_that_the_server_refuses_can_be_removed(page, server, refunds, expected_failures):
    expected_failures.append("4\\d\\d")
    page.goto(f"{server.url}/?agent=support-agent&since=teatime")
    expect(page.get_by_role("alert")).to_contain_text("since")
    button(page, "Remove From: teatime").click()
    expect(run_rows(page)).to_have_count(2)


def test_a_page_carries_on_when_the_server_is_back(page, server, expected_failures):
    expected_failures.append("net::ERR_")
    page.route("**/api/**", lambda route: route.abort("connectionrefused"))
    page.goto(f"{server.url}/settings")
    expect(page.get_by_role("heading", name="No connection")).to_be_visible()
    page.unroute("**/api/**")
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()


def test_deleting_a_run_asks_first(page, server, expected_failures):
    run_id = server.record([tool("ping")], agent="doomed")
    server.record([], agent="spared")
    open_run(page, server, run_id)
    button(page, "Delete this run").click()
    button(page, "Cancel").click()
    assert server.run(run_id)["agent"] == "doomed"

    expected_failures.append("404")
    button(page, "Delete this run").click()
    button(page, "Delete").click()
    expect(run_rows(page).filter(has_text="spared")).to_be_visible()
    expect(run_rows(page).filter(has_text="doomed")).to_have_count(0)
    page.goto(f"{server.url}/runs/{run_id}")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_toggled(page, server):
    dark, light = "rgb(15, 17, 21)", "rgb(246, 247, 249)"
    page.goto(server.url)
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


@pytest.mark.parametrize("address", ["/?sort=duration_ms", "/sessions"])
def test_a_narrow_window_still_shows_what_was_asked(page, server, address):
    server.run(server.record([model_call(("user", "Where is my parcel?"))], session_id="narrow"))
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto(server.url + address)
    request = run_rows(page).get_by_text("Where is my parcel?").first
    expect(request).to_be_visible()
    assert request.bounding_box()["width"] > 100
    assert page.evaluate("document.documentElement.scrollWidth") == 400
