"""The generated test, and `agent_debugger.testing` beneath it."""

import ast
import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest

from agent_debugger.model.errors import Invalid
from agent_debugger.testing import ReplayFailed, replay, stand_in
from agent_debugger.whatif.stand_in.regression import regression_test
from tests.traces import agent, chat, says, span
from tests.whatif.stand_in import agents
from tests.whatif.stand_in.runs import spans_of

# Without an SDK, which takes a second to import. It reads its address once, on import, and hides every error.
AGENT = """
import json, os, urllib.request

URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"

def main(question):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": question}]
    try:
        answer = json.load(urllib.request.urlopen(URL, json.dumps({"messages": messages}).encode()))
        return answer["choices"][0]["message"]["content"]
    except OSError:
        return "Sorry"

def changed():
    return main("Goodbye")

if __name__ == "__main__":
    print(main(input()))
"""


@pytest.fixture
def make(debugger, tmp_path):
    """Writes a run's files, and gives the recording's path."""

    def write(run_id, agent=None, command=None, name=None):
        made = regression_test(debugger.backend.stand_ins.recording(run_id), agent, command, name)
        for file in made.files:
            (tmp_path / file.name).write_text(file.content, encoding="utf-8")
        return tmp_path / made.files[0].name

    return write


@pytest.fixture
def refund(debugger, make):
    return make(debugger.send_case("otel-openai/pass")["trace_ids"][0])


@pytest.fixture(scope="module")
def greeting(debugger):
    return debugger.send(*spans_of(says("system", "Be brief."), says("user", "Hello"), says("assistant", "Hi")))


def said(text):
    import openai

    messages = [{"role": "user", "content": text}]
    return openai.OpenAI().chat.completions.create(model="m", messages=messages).choices[0].message.content


def test_generated_tests_pass_and_fail_under_pytest(make, greeting, tmp_path):
    (tmp_path / "my_agent.py").write_text(AGENT)
    make(greeting, agent="my_agent:main", name="function")
    make(greeting, agent="my_agent.py:main", name="test_again.py")
    make(greeting, command="python my_agent.py", name="command")
    make(greeting, agent="my_agent:changed", name="changed")
    make(greeting, name="unnamed")
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", "--import-mode=importlib"]
    output = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    print(output)
    assert "2 failed, 3 passed" in output
    for expected in ("test_changed FAILED", "- recorded:  Hello", "+ requested: Goodbye", "Name the agent to test"):
        assert expected in output


def test_the_library_imports_none_of_the_server():
    probe = "import sys, agent_debugger.testing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert "agent_debugger.testing" in loaded
    heavy = {"duckdb", "fastapi", "pydantic", "httpx", "tantivy", "grpc", "google.protobuf", "agent_debugger.store"}
    assert not heavy.intersection(loaded)


@pytest.mark.parametrize("loop", agents.LOOPS)
def test_the_official_clients_find_the_recording_by_themselves(refund, loop, monkeypatch):
    import anthropic
    import openai

    monkeypatch.setenv("OPENAI_API_KEY", "real")
    before = dict(os.environ)
    client = anthropic.Anthropic if loop is agents.messages else openai.OpenAI
    assert "Refund R-77" in replay(refund, lambda question: loop(client(), stream=True, question=question)).output
    assert dict(os.environ) == before


def test_an_async_agent_is_awaited_and_may_ask_in_any_order(debugger, make):
    import openai

    calls = [span(n, chat([says("user", f"Part {n}")], says("assistant", str(n)))) for n in range(1, 9)]

    async def fan_out():
        async with openai.AsyncOpenAI() as client:
            asked = [client.responses.create(model="m", input=f"Part {n}") for n in range(8, 0, -1)]
            return "".join(each.output_text for each in await asyncio.gather(*asked))

    assert replay(make(debugger.send(*calls)), fan_out).output == "87654321"


def test_equal_requests_get_their_answers_in_turn_and_are_counted(debugger, make):
    calls = [chat([says("user", "Ready?")], says("assistant", text)) for text in ("No", "Yes")]
    recording = make(debugger.send(span(1, calls[0]), span(2, calls[1])))
    assert replay(recording, lambda: [said("Ready?") for _ in range(2)]).output == ["No", "Yes"]
    with pytest.raises(ReplayFailed, match=r"(?s)stopped after 1 of the 2 .* call 2 .*Ready"):
        replay(recording, lambda: said("Ready?"))
    with pytest.raises(ReplayFailed, match="more model calls than the 2"):
        replay(recording, lambda: [said("Ready?") for _ in range(3)])
    with pytest.raises(ReplayFailed, match="made no model call"):
        replay(recording, lambda: None)


def test_a_changed_tool_result_fails_with_the_diff(refund):
    import openai

    def tool(name, arguments):
        return agents.run_tool(name, arguments).replace("delivered", "lost")

    with pytest.raises(ReplayFailed) as failure, stand_in(refund) as model:
        agents.chat(openai.OpenAI(base_url=model.openai_base_url), question=model.request, tool=tool)
    heading, recorded, requested = str(failure.value).splitlines()
    assert "its model call 2" in heading
    assert "message 4 (result of lookup_order)" in heading
    assert recorded == '- recorded:  {"order_id": "A-1042", "status": "delivered", "total": 59.9}'
    assert requested == '+ requested: {"order_id": "A-1042", "status": "lost", "total": 59.9}'


def test_text_that_may_change_is_ignored_when_asked(debugger, make):
    recording = make(debugger.send(*spans_of(says("user", "2026-01-05 in 12 ms"), says("assistant", "Ok"))))
    later = partial(said, "2027-02-06 in 345 ms")
    with pytest.raises(ReplayFailed, match="any_time=True"):
        replay(recording, later, ignore=r"\d+ ms")
    assert replay(recording, later, ignore=[r"\d+ ms"], any_time=True).output == "Ok"


def test_an_agents_own_error_fails_the_test_unless_allowed_after_all_calls(debugger, make):
    recording = make(debugger.send(*spans_of(says("user", "Hi"), says("assistant", "Ok"))))
    with pytest.raises(ValueError, match="'Ok'"):
        replay(recording, lambda: int(said("Hi")))
    assert isinstance(replay(recording, lambda: int(said("Hi")), allow_error=True).error, ValueError)
    with pytest.raises(ZeroDivisionError):
        replay(recording, lambda: 1 / 0, allow_error=True)
    with pytest.raises(Exception, match="exited with 1:\nBroken"):
        replay(recording, command=["python", "-c", "raise SystemExit('Broken')"])


def test_a_call_that_failed_in_the_run_fails_again_and_is_no_difference(debugger, make):
    import openai

    first = span(1, chat([says("user", "Hi")], says("assistant", "Ok")))
    recording = make(debugger.send(first, span(2, chat([says("user", "More")]), error="Overloaded")))
    assert "Overloaded" in str(replay(recording, lambda: said("Hi") + said("More"), allow_error=True).error)

    def strays():
        with suppress(openai.ConflictError):
            said("Hi") + said("Else")

    with pytest.raises(ReplayFailed, match="Else"):
        replay(recording, strays, allow_error=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_recording_loads_as_windows_saves_it(refund, encoding):
    import openai

    refund.write_text(refund.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert "Refund R-77" in replay(refund, lambda: agents.chat(openai.OpenAI())).output


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"calls"', "<<<<<<<", "not valid JSON"),
        ('"version": 1', '"version": 2', "version 2"),
        ('"format"', '"other"', "not a recording"),
        ('"1-2"', '"1-99999999999"', "context of call 1"),
        ('"1-2"', "12", r"calls\[0\].context"),
        ('"calls"', '"other"', "no call"),
    ],
)
def test_a_damaged_recording_names_the_cause(refund, old, new, cause):
    refund.write_text(refund.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ReplayFailed, match=cause):
        replay(refund, print)


def test_attachments_survive_the_file(debugger, make):
    parts = [{"type": "blob", "modality": "image", "content": "iVBO"}, {"type": "uri", "uri": "file:///cat.png"}]
    recording = make(debugger.send(*spans_of({"role": "user", "parts": parts}, says("assistant", "Cats"))))

    def shows(content):
        urls = [f"data:image/png;base64,{content}", "file:///cat.png"]
        return said([{"type": "image_url", "image_url": {"url": url}} for url in urls])

    assert replay(recording, lambda: shows("iVBO")).output == "Cats"
    with pytest.raises(ReplayFailed, match="attachment"):
        replay(recording, lambda: shows("iVBP"))


def test_a_file_of_version_1_stays_readable(tmp_path):
    path = tmp_path / "old.json"
    path.write_text("""{"format": "agent-debugger-recording", "version": 1, "run_id": "r", "request": "Hi",
        "messages": {"1": {"role": "user", "parts": [{"content": "Hi", "type": "text"}]}},
        "calls": [{"step_id": "s", "model": "m", "tools": [], "context": "1", "error": null, "created": 0,
            "reply": {"text": "Ok", "reasoning": "", "finish": "tool_calls",
                "tool_calls": [{"id": "a", "name": "look", "arguments": "{}"}]},
            "usage": {"input": 1, "output": 2, "cache_read": null, "cache_write": null}}]}""")
    assert replay(path, said).output == "Ok"


def test_each_message_is_written_once_even_when_the_prompt_keeps_changing(debugger, make):
    turns = [says("assistant" if n % 2 else "user", f"Turn {n}.") for n in range(40)]
    calls = [span(n, chat([says("system", f"Step {n}"), *turns[:n]], turns[n])) for n in range(1, 40, 2)]
    text = make(debugger.send(*calls)).read_text()
    assert text.count("Turn 2.") == 1
    assert len(json.loads(text)["messages"]) == 20 + 39


def test_nothing_recorded_or_given_becomes_code(debugger):
    nasty = '"""\n\'); import os # {name} \\ \u2028\0'
    call = span(2, chat([says("user", nasty)], says("assistant", nasty)), parent=1)
    recording = debugger.backend.stand_ins.recording(debugger.send(span(1, agent(nasty), error=nasty), call))
    command = f"run {nasty}\"'\"'"
    for name in (None, f"../{nasty}", "東京", "1"):
        made = regression_test(recording, None, command, name)
        *_, function = body = ast.parse(made.files[1].content).body
        assert len(body) == 5
        assert made.files[1].name == f"{function.name}.py"
        given = {each.arg: ast.literal_eval(each.value) for each in function.body[0].value.keywords}
        assert given == {"command": command, "any_time": False, "ignore": [], "allow_error": True}
        assert {"holds_content", "run_failed"} <= {each.code for each in made.warnings}
    for wrong in [(nasty, None), ("main", None), ("a:b", "run"), (None, "'open"), (None, " ")]:
        with pytest.raises(Invalid):
            regression_test(recording, *wrong, None)
