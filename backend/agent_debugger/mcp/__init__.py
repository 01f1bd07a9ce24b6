"""The MCP server: tools that put the HTTP API's answers into bounded text for a model. Internal."""
