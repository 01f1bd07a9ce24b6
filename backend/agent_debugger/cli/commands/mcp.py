"""The command that serves coding agents."""

import typer

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Serve the recorded runs to a coding agent, over MCP on standard input and output."""
    from agent_debugger.mcp.server import serve

    serve()
