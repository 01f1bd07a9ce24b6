"""Records Python agents for agent-debugger, and reads the recordings back."""
