from filelock import FileLock

from tests.clickhouse.engine import needs_embedded_store
from tests.mcp.coding_agent import coding_agent, text_of
from tests.traces import Debugger


@needs_embedded_store
def test_it_reads_the_directory_in_parallel_and_then_makes_way_for_a_server(new_server):
    server = new_server()
    recorder = Debugger(server.data)
    (run,) = recorder.send_case("otel-openai/fail")["trace_ids"]

    with coding_agent(server, mode="legacy") as agent:  # The handshake of older clients.
        calls = [agent.start("get_step", run="latest", index=index) for index in range(5)]
        summary = agent.start("summarize_run", run=run)
        recorder.backend.close()
        assert [text_of(call.result()).split()[0] for call in calls] == [f"#{index}" for index in range(5)]
        assert "(start `agent-debugger` first)" in text_of(summary.result())
        with FileLock(server.data / "lock", timeout=0):
            pass

        server.env["AGENT_ADMIN_TOKEN"] = "one-that-the-coding-agent-lacks"
        server.start()
        assert "Set AGENT_ADMIN_TOKEN" in agent.refusal("list_runs")
