from filelock import FileLock

from tests.mcp.coding_agent import coding_agent, text_of
from tests.traces import Debugger


def test_it_reads_the_directory_in_parallel_and_then_makes_way_for_a_server(new_server):
    server = new_server()
    recorder = Debugger(server.data)
    (run,) = recorder.send_case("otel-openai/fail")["trace_ids"]

    with coding_agent(server) as agent:
        calls = [agent.start("get_step", run="latest", index=index) for index in range(6)]
        recorder.backend.close()
        assert [text_of(call.result()).split()[0] for call in calls] == [f"#{index}" for index in range(6)]
        assert "(start `agent-debugger` first)" in agent.ask("summarize_run", run=run)
        with FileLock(server.data / "lock", timeout=0):
            pass

        server.start()
        later = server.record([{"type": "tool_call", "name": "recorded_later"}])
        assert "recorded_later" in agent.ask("list_steps", run=later)
