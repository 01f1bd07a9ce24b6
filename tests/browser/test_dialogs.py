"""What every dialog does, whatever it holds."""

from playwright.sync_api import expect

from tests.browser.screens import button
from tests.server import CORPUS

# What Escape does, and then a click before the next frame, which is when a browser tells of the closing.
DISMISS_AND_REOPEN = """async (opener) => {
  document.querySelector("dialog").requestClose();
  await Promise.resolve();
  opener.click();
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""


def test_a_dialog_that_is_reopened_at_once_stays_open(page, server):
    page.goto(server.url)
    opener, dialog = button(page, "Keys"), page.get_by_role("dialog", name="Keys")
    opener.click()
    expect(dialog).to_be_visible()
    opener.evaluate(DISMISS_AND_REOPEN)
    expect(dialog).to_be_visible()

    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(opener).to_be_focused()
    opener.click()
    expect(dialog).to_be_visible()
    page.mouse.click(2, 400)
    expect(dialog).to_be_hidden()


def test_leaving_the_file_picker_does_not_close_the_dialog_around_it(page, server):
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(CORPUS / "otel-openai" / "fail" / "000.traces.pb")
    dialog = page.get_by_role("dialog", name="Import")
    dialog.locator("input[type=file]").dispatch_event("cancel")
    expect(dialog).to_be_visible()
