"""Internal. `agent-debugger doctor`."""
