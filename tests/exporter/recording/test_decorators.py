"""A decorated function behaves, and looks, like the original."""

import asyncio
import inspect
import json
import typing
from pathlib import Path

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import SpanProcessor

from agent_debugger_exporter import agent, current_run_id, decide, event, model_call, session, set_outcome, tool


def arguments(span):
    return json.loads(span.attributes["gen_ai.tool.call.arguments"])


def plain(path: "Path", *, force: bool = False) -> str:
    """Moves a file."""


async def coroutine(path: "Path"):
    """Moves a file."""


def generator(path: "Path"):
    yield path


async def async_generator(path: "Path"):
    yield path


@pytest.mark.parametrize("original", [plain, coroutine, generator, async_generator])
@pytest.mark.parametrize("decorate", [tool, agent, tool(name="other"), agent(name="other")])
def test_a_framework_sees_the_original(original, decorate):
    looks = [inspect.signature, inspect.getdoc, typing.get_type_hints, inspect.iscoroutinefunction]
    looks += [inspect.isgeneratorfunction, inspect.isasyncgenfunction, lambda each: each.__qualname__]
    assert [look(decorate(original)) for look in looks] == [look(original) for look in looks]


def test_self_and_cls_are_no_arguments(ended):
    class Shop:
        @tool
        def method(self, item):
            return self

        @tool
        @classmethod
        def above(cls, item):
            return cls

        @classmethod
        @tool
        def below(cls, item):
            return cls

        @tool
        @staticmethod
        def static(cls):
            return cls

        def __call__(self, item):
            return item

    shop = Shop()
    assert (shop.method(1), shop.above(1), Shop.below(1), shop.static(1), tool(shop)(1)) == (shop, Shop, Shop, 1, 1)
    assert [arguments(span) for span in ended()] == [{"item": 1}] * 3 + [{"cls": 1}, {"item": 1}]


def test_arguments_are_named_as_given_and_copied_at_the_start(ended):
    @tool
    def pack(items, *more, label="none", **options):
        assert arguments(trace.get_current_span())["items"] == [1]
        items.append(2)

    pack([1], "a", "b", fragile=True)
    pack([1])
    assert [arguments(span) for span in ended()] == [
        {"items": [1], "more": ["a", "b"], "fragile": True},
        {"items": [1]},
    ]


def test_a_frameworks_context_is_no_argument(ended):
    class RunContext:
        pass

    tool(lambda context, item: None)(RunContext(), 1)
    assert arguments(ended()[0]) == {"item": 1}


def test_a_call_that_does_not_fit_is_recorded_with_its_error(ended):
    with pytest.raises(TypeError, match="unexpected keyword"):
        tool(plain)(file="a")
    (span,) = ended()
    assert (arguments(span), span.attributes["error.type"]) == ({"file": "a"}, "TypeError")


def test_a_tool_takes_the_id_that_its_arguments_match_or_the_only_one_left(ended):
    asked = [{"type": "tool_use", "id": f"t{n}", "name": "sort", "input": {"items": [n]}} for n in (1, 2)]
    sort = tool(name="sort")(lambda items: None)
    with event("turn"):
        with model_call("m") as call:
            call.set_response(asked)
        for items in ([3], [2], [3], [1]):
            sort(items)
    assert [span.attributes.get("gen_ai.tool.call.id") for span in ended()[1:-1]] == [None, "t2", "t1", None]


def test_an_async_function_behind_a_plain_decorator_lasts_until_it_is_done(ended):
    async def fetch():
        with event("inside"):
            return "page"

    assert asyncio.run(tool(lambda: fetch())()) == "page"
    inside, outer = ended()
    assert (inside.parent, outer.attributes["gen_ai.tool.call.result"]) == (outer.context, "page")


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("raised", "fails"),
    [
        (ValueError("no"), True),
        (StopIteration(), True),
        (Unprintable(), True),
        (KeyboardInterrupt(), True),
        (SystemExit(2), True),
        (SystemExit(0), False),
        (asyncio.CancelledError(), False),
    ],
)
def test_an_exception_passes_unchanged(ended, raised, fails):
    @agent
    def run():
        with session("s"), event("e"):
            raise raised

    with pytest.raises(BaseException) as caught:
        run()
    assert caught.value is raised and raised.__context__ is None
    assert [not span.status.is_ok for span in ended()] == [fails, fails]


def test_concurrent_tasks_keep_their_own_runs_and_sessions(ended):
    @tool
    async def wait(number):
        await asyncio.sleep(0)

    @agent
    async def run(number):
        await wait(number)
        return current_run_id()

    async def chat(number):
        async with session(number):
            await asyncio.sleep(0)
            return await run(number)

    async def main():
        return await asyncio.gather(*map(chat, range(5)))

    run_ids = asyncio.run(main())
    tools = [span for span in ended() if span.name == "execute_tool wait"]
    found = [
        (trace.format_trace_id(span.context.trace_id), span.attributes["gen_ai.conversation.id"]) for span in tools
    ]
    assert found == [(run_id, str(number)) for number, run_id in enumerate(run_ids)] and len(set(run_ids)) == 5


@agent(tags=5, metadata="not a mapping")
def careless():
    with session(metadata=3), model_call(None, messages=object(), tools=4, settings=5) as call:
        call.set_response({"choices": [{"message": {"parts": 1, "role": 2}}, 3]}, usage="many")
        decide(confidence=7, caused_by=1, changes=object())
        set_outcome(True)
    return "done"


def test_bad_arguments_are_logged_once_and_never_raise(ended, caplog):
    assert (careless(), careless()) == ("done", "done")
    assert len(ended()) == 4
    assert len(caplog.messages) == len(set(caplog.messages))
    assert "confidence from 0 to 1" in caplog.text and "'success' or 'failure'" in caplog.text


def test_an_outcome_outside_any_run_is_reported(ended, caplog):
    set_outcome("success")
    assert "set_outcome() was called outside" in caplog.text


def test_a_response_after_its_block_is_reported(ended, caplog):
    with model_call("m") as call:
        pass
    call.set_response("Late.")
    assert "outside their `with` block" in caplog.text


@pytest.mark.parametrize("hook", ["on_start", "on_end"])
def test_a_broken_span_processor_does_not_reach_the_agent(provider, hook):
    provider.add_span_processor(type("Broken", (SpanProcessor,), {hook: lambda *_, **__: 1 / 0})())
    assert careless() == "done"


def test_with_nothing_set_up_the_agent_just_runs(provider, monkeypatch, caplog):
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", None)
    with session("s"), event("e") as step:
        decide(reasoning="r")
        assert (tool(str.upper)("a"), step.step_id, current_run_id(), caplog.text) == ("A", None, None, "")


def test_a_name_given_by_position_gets_advice():
    with pytest.raises(TypeError, match="pass name="):
        tool("search")
