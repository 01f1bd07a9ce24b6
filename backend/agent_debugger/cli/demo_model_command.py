"""`agent-debugger demo-model`."""

from agent_debugger.cli.demo.model import model_server
from agent_debugger.model.errors import CannotStart


def run_demo_model(port: int) -> None:
    try:
        server = model_server(port)
    except OSError as error:
        raise CannotStart(f"Cannot listen on port {port}: {error.strerror}. Leave --port out for a free one.") from None
    lines = [
        "The demo's scripted model is ready. It knows only the trip planner's tasks. Ctrl-C stops it.",
        "",
        f"  Model URL  http://127.0.0.1:{server.server_port}/v1",
        "",
        "Give that URL in the dashboard's Settings, or as MODEL_URL. Then fork or blame a run of the trip planner.",
    ]
    print("\n".join(lines), flush=True)
    with server:
        server.serve_forever()
