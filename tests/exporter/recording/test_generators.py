"""A generator's step is current only while its body runs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent_debugger_exporter import agent, current_step_id, event, model_call, tool
from agent_debugger_exporter._recording import calls

ACTIONS = st.lists(st.sampled_from(["next", "send", "caught", "fatal", "close"]), max_size=7)
SHARED_PROVIDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def echo(log):
    try:
        for number in range(3):
            try:
                log.append((yield number))
            except KeyError:
                log.append("caught")
        return "done"
    finally:
        log.append("cleaned")


async def async_echo(log):
    try:
        for number in range(3):
            try:
                log.append((yield number))
            except KeyError:
                log.append("caught")
    finally:
        await asyncio.sleep(0)
        log.append("cleaned")


async def drive(function, actions):
    log = []
    body = function(log)
    prefix = "a" if hasattr(body, "asend") else ""
    send, throw, close = (getattr(body, prefix + name) for name in ("send", "throw", "close"))
    moves = {"next": (send, None), "send": (send, 5), "caught": (throw, KeyError()), "fatal": (throw, OSError())}
    for action in [*actions, "close"]:
        method, *given = moves.get(action, [close])
        try:
            log.append(await method(*given) if prefix else method(*given))
        except Exception as raised:
            log.append(repr(raised))
        assert current_step_id() is None
    return log


@SHARED_PROVIDER
@given(st.sampled_from([echo, async_echo]), ACTIONS)
def test_any_sequence_of_moves_does_what_the_original_does(ended, function, actions):
    before = len(ended())
    log = asyncio.run(drive(tool(function), actions))
    assert log == asyncio.run(drive(function, actions))
    assert len(ended()) - before == log.count("cleaned")


@agent
def stream():
    with model_call("m"):
        yield "Hel"
        with event("between"):
            yield "lo"


@agent
async def async_stream():
    async with model_call("m"):
        yield "Hel"
        async with event("between"):
            yield "lo"


def check_the_stream(spans):
    between, call, root = spans
    assert (between.parent, call.parent, root.parent) == (call.context, root.context, None)
    assert root.attributes["output.value"] == "Hello"
    assert all(span.status.is_ok for span in spans)


def test_a_stream_may_be_read_from_many_threads(ended, caplog):
    pieces = stream()
    for _ in range(3):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(copy_context().run, next, pieces, None).result()
    check_the_stream(ended())
    assert caplog.text == ""


def test_a_stream_may_be_read_from_many_tasks(ended):
    async def main():
        pieces = async_stream()
        for _ in range(3):
            await asyncio.ensure_future(anext(pieces, None))

    asyncio.run(main())
    check_the_stream(ended())


def test_a_stream_that_is_dropped_early_has_what_it_gave_and_no_failure(ended):
    pieces = stream()
    assert (next(pieces), next(pieces)) == ("Hel", "lo")
    del pieces
    check_the_stream(ended())
    assert ended()[-1].attributes["agent_debugger.stopped_by"] == "GeneratorExit"


def test_an_async_generator_left_open_is_closed_once_with_the_loop(ended, caplog):
    log = []
    bodies = [tool(async_echo)(log) for _ in range(10)]

    async def main():
        for body in bodies:
            await anext(body)

    asyncio.run(main())
    assert (log, [span.status.is_ok for span in ended()], caplog.text) == (["cleaned"] * 10, [True] * 10, "")


def test_cancelling_is_no_failure(ended):
    @tool
    async def endless():
        yield await asyncio.Event().wait()

    @agent
    async def run():
        return [each async for each in endless()]

    async def main():
        task = asyncio.create_task(run())
        await asyncio.sleep(0)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    assert [(span.status.is_ok, span.attributes["agent_debugger.stopped_by"]) for span in ended()] == [
        (True, "CancelledError")
    ] * 2


def test_an_abandoned_coroutine_leaves_the_code_that_collects_it_alone(ended):
    @agent
    async def abandoned():
        async with event("waiting"):
            await asyncio.sleep(0)

    started = abandoned()
    copy_context().run(started.send, None)
    with event("unrelated") as unrelated:
        del started
        assert (len(ended()), current_step_id()) == (2, unrelated.step_id)


def test_a_block_in_an_undecorated_generator_does_not_outlast_its_caller(ended):
    def pieces():
        with model_call("m"):
            yield 1

    kept = pieces()
    with event("first"):
        next(kept)
    assert current_step_id() is None
    with event("second") as second:
        kept.close()
        assert current_step_id() == second.step_id


def test_a_tool_gives_a_bounded_list_of_its_items_as_they_were(ended, monkeypatch):
    monkeypatch.setattr(calls, "MAX_ITEMS", 2)

    @tool
    def count():
        reused = {}
        for reused["n"] in range(5):
            yield reused

    assert len(list(count())) == 5
    assert ended()[0].attributes["gen_ai.tool.call.result"] == '[{"n":0},{"n":1},"…"]'
