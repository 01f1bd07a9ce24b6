import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.screens import button, open_run, player, selected_row, step_pane, step_rows, tool

PATH = "/api/annotations"
MARKUP = '<img src=x onerror="alert(1)"> **bold**'


def record(server, **run):
    return server.record([tool("look_up", step_id="a"), tool("refund", step_id="b"), tool("notify")], **run)


def stored(server, query):
    return server.get(f"{PATH}?{query}")["annotations"]


def test_a_thread_and_a_score_on_a_step(page, server):
    run_id = record(server)
    open_run(page, server, run_id)
    pane = step_pane(page)
    page.keyboard.press("j")
    page.keyboard.press("M")
    page.keyboard.type(MARKUP)
    # A draft waits while another step is looked at.
    step_rows(page).first.click()
    expect(pane.get_by_label("Write a note on this step")).to_be_empty()
    step_rows(page).nth(1).click()
    pane.get_by_label("Your name").fill("qa")
    page.keyboard.press("Control+Enter")
    thread = pane.get_by_role("article").last
    expect(thread).to_contain_text(MARKUP)
    expect(selected_row(page).get_by_role("img", name="1 note")).to_be_visible()

    page.wait_for_url(f"**step={server.steps(run_id)[1]['id']}**")
    page.reload()
    button(thread, "Reply").click()
    page.keyboard.type("Stale cache.")
    assert_accessible(page)
    page.keyboard.press("Control+Enter")
    expect(thread.get_by_role("textbox")).to_have_count(0)
    button(thread, "Edit").last.click()
    page.keyboard.type(" Fixed.")
    button(thread, "Save").click()
    expect(thread.get_by_role("textbox")).to_have_count(0)
    button(thread, "Resolve").click()
    expect(button(thread, "Reopen")).to_be_visible()

    button(pane, "Score").click()
    pane.get_by_label("Name of the score").fill("accuracy")
    pane.get_by_label("Value").fill("0.25")
    button(pane, "Add score").click()
    expect(pane.get_by_role("article").first).to_contain_text("accuracy 0.25")
    note, reply, score = stored(server, f"run_id={run_id}&step_id=b&author=qa")
    assert (note["text"], note["resolved"], score["value"]) == (MARKUP, True, 0.25)
    assert (reply["reply_to"], reply["text"]) == (note["id"], "Stale cache. Fixed.")

    button(thread, "Delete").first.click()
    button(thread, "Delete it").click()
    expect(pane.get_by_role("article")).to_have_count(1)
    assert stored(server, f"run_id={run_id}") == [score]


def test_bookmarks_and_the_notes_of_a_session(page, server):
    run_id = record(server, session_id="chat/7")
    server.post(PATH, {"run_id": run_id, "text": "On the run."})
    server.post(PATH, {"run_id": run_id, "step_id": "a", "kind": "bookmark", "text": "Not to be lost."})
    page.goto(f"{server.url}/session?id=chat/7&step={server.steps(run_id)[1]['id']}")
    expect(selected_row(page)).to_contain_text("refund")
    for key in "mjmm":
        page.keyboard.press(key)
    button(page, "Bookmark this session").click()
    expect(button(page, "Bookmark this session")).to_have_attribute("aria-pressed", "true")
    marked = [each["step_id"] for each in stored(server, "session_id=chat/7&kind=bookmark")]
    assert marked == [each["id"] for each in server.steps(run_id)[:2]] + [None]

    player(page).get_by_title("Not to be lost.").click()
    expect(selected_row(page)).to_contain_text("look_up")
    page.keyboard.press("m")
    expect(step_pane(page).locator("[aria-current=true]")).to_contain_text("Not to be lost.")

    button(page, "All notes 4").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("article")).to_contain_text(["Bookmarked", "On the run.", "look_up", "refund"])
    assert_accessible(page)
    dialog.get_by_role("link", name="refund").click()
    expect(dialog).to_have_count(0)
    expect(selected_row(page)).to_contain_text("refund")


def test_the_open_items_and_a_search_lead_to_the_note(page, server):
    run_id = record(server)
    on_run = server.post(PATH, {"run_id": run_id, "text": "The quokka run.", "author": "ops"})
    server.post(PATH, {"run_id": run_id, "step_id": "b", "text": "The quokka step.", "author": "ops"})
    server.post(PATH, {"run_id": run_id, "text": "A quokka score.", "value": 1})
    page.goto(f"{server.url}/review?q=quokka")
    items = page.get_by_role("list", name="Items").get_by_role("listitem")
    expect(items).to_contain_text(["The quokka step.", "The quokka run."])
    assert_accessible(page)
    for key in "jjx":
        page.keyboard.press(key)
    expect(items).to_have_count(1)
    page.keyboard.press("Enter")
    expect(selected_row(page)).to_contain_text("refund")
    expect(step_pane(page).locator("[aria-current=true]")).to_contain_text("The quokka step.")

    page.go_back()
    button(page, "Resolved").click()
    expect(page).to_have_url(re.compile("state=resolved"))
    expect(items).to_contain_text(["The quokka run."])

    page.goto(f'{server.url}/search?q="quokka run"')
    page.get_by_role("link", name="Note by ops").click()
    expect(page).to_have_url(re.compile(on_run["id"]))
    expect(page.get_by_role("dialog").locator("[aria-current=true] mark")).to_have_text("quokka run")


def test_a_note_that_is_refused_stays_in_its_form(page, server, expected_failures):
    expected_failures.append("400")
    open_run(page, server, record(server))
    page.keyboard.press("M")
    field = step_pane(page).get_by_label("Write a note on this step")
    field.fill("word " * 20_001)
    page.keyboard.press("Control+Enter")
    expect(step_pane(page).get_by_role("alert")).to_contain_text("100,000 characters")
    assert len(field.input_value()) == 100_005
