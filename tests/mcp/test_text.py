from contextlib import contextmanager

from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.mcp.contrast import contrasted
from agent_debugger.mcp.paging import paged
from agent_debugger.mcp.quoting import block, escaped, excerpt, gist
from agent_debugger.mcp.sharing import SharedApi
from agent_debugger.model.errors import DirectoryInUse
from tests.mcp.coding_agent import BOUND, recorded_in

pieces = st.tuples(st.text("a |+\n\r«»é天🙂\x00\u2028", min_size=1, max_size=4), st.sampled_from([1, 7, 600, 2300]))
texts = st.lists(pieces, max_size=4).map(lambda chosen: "".join(text * times for text, times in chosen))


@settings(max_examples=40)
@given(texts)
def test_pages_are_bounded_and_hold_every_character(text):
    lines = block(text)
    pages = [paged("Title", lines, 1, None)]
    while "More: " in pages[-1]:
        pages.append(paged("Title", lines, len(pages) + 1, None))
    assert max(len(page.encode()) for page in pages) <= BOUND
    assert recorded_in(pages) == "\n".join(map(escaped, text.split("\n")))


@given(texts, st.integers(20, 500))
def test_a_quotation_is_bounded_and_cannot_be_ended_from_within(text, size):
    for quoted in (gist(text, size), excerpt(text, size)):
        assert quoted.isprintable()
        assert (quoted.count("«"), quoted.count("»")) == (1, 1)
        assert len(quoted.encode()) <= size + 20


@given(texts)
def test_two_values_are_shown_where_they_part(shared):
    a, b = contrasted(shared + "X" + shared, shared + "Y" + shared, 400)
    assert "X" in a and "Y" in b


def test_text_is_found_across_the_end_of_a_page():
    for start in range(8990, 9002):
        assert "The text is on page" in paged("Title", block("." * start + "needle" + "." * 3000), None, "needle")


def test_a_directory_that_another_command_holds_is_waited_for():
    refusals = [DirectoryInUse()]

    @contextmanager
    def connect():
        if refusals:
            raise refusals.pop()
        yield "the API"

    with SharedApi(connect).borrowed() as api:
        assert api == "the API"
