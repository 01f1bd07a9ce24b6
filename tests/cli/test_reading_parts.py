"""Rule files, tables and trees, without a server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from agent_debugger.cli.insights.rule_files import read_rule_file
from agent_debugger.cli.layout import GAP, Column, table_lines
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.tree import with_depths
from agent_debugger.cli.references import shortened
from agent_debugger.model.errors import Invalid

FORMS = [
    '{\n"rules": [{"name": "é", "max_steps": 3}]}\n',
    '[\n{"name": "é", "max_steps": 3}]',
    '# Ours\n[[rules]]\nname = "é"\nmax_steps = 3\n',
]


@pytest.mark.parametrize("text", FORMS)
def test_a_rule_file_reads_the_same_however_it_was_saved(tmp_path, text):
    file, wanted = tmp_path / "rules.txt", {"rules": [{"name": "é", "max_steps": 3}]}
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"):
        for ending in ("\n", "\r\n", "\r"):
            file.write_bytes(text.replace("\n", ending).encode(encoding))
            assert read_rule_file(str(file), None) == wanted
    file.write_bytes(text.encode("cp1252"))
    assert read_rule_file(str(file), "cp1252") == wanted
    with pytest.raises(Invalid, match="--encoding"):
        read_rule_file(str(file), None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no list named `rules`"),
        ("[[rule]]\nmax_steps = 3", "no list named `rules`"),
        ("max_steps = 3\n[[rules]]\nmax_tokens = 3", "'max_steps' outside its rules"),
        ('{"rules": [\n{"max_steps": 3},]}', "not valid JSON.*line 2"),
        ("rules:\n  - max_steps: 3", "not valid TOML.*line 1"),
        ('[{"never_tool": "a", "never_tool": "b"}]', "'never_tool' twice"),
        ("[[rules]]\nmax_steps = nan", "finite number"),
        ("[[rules]]\nname = 2026-03-01", "finite number"),
        ('{"rules": ' + "[" * 100_000, "not valid JSON"),
    ],
    ids=range(9),
)
def test_a_rule_file_that_would_lose_a_rule_is_refused(tmp_path, text, cause):
    (tmp_path / "rules").write_text(text)
    with pytest.raises(Invalid, match=cause):
        read_rule_file(str(tmp_path / "rules"), None)


@given(st.lists(st.tuples(*[st.text("a1 語", max_size=70)] * 4), max_size=4), st.integers(40, 140), st.booleans())
def test_a_table_fits_a_terminal_and_is_whole_in_a_pipe(rows, width, wraps):
    def lines(width):
        cells = zip("ABCD", *rows, strict=True)
        columns = [Column([Toned(each, None) for each in column], column[0] == "D", wraps) for column in cells]
        return [GAP.join(line) for line in table_lines(columns, ["B"], width)]

    assert max(cell_len(line.rstrip()) for line in lines(width)) <= width
    assert all(cell in line for row, line in zip(rows, lines(None)[1:], strict=True) for cell in row)


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=8))
def test_a_tree_has_each_shown_step_once_whatever_the_parents(given_steps):
    steps = [{"id": n, "parent_id": parent, "shown": shown} for n, (parent, shown) in enumerate(given_steps)]
    shown = [step for step in steps if step["shown"]]
    rows = list(with_depths(steps, shown))
    assert sorted(step["id"] for step, _ in rows) == [step["id"] for step in shown]
    depths = [-1, *(depth for _, depth in rows)]
    assert all(depth <= depths[at] + 1 for at, depth in enumerate(depths[1:]))


def test_shortened_ids_still_differ():
    assert set(shortened(["a" * 32, "a" * 9 + "b" * 23], whole=False).values()) == {"a" * 10, "a" * 9 + "b"}
