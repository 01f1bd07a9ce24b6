"""A recording that answers in its model's place.

`agent_debugger.testing` plays one without a server, so only `service`, `casting`, `live` and `regression` may import
the rest of the backend.
"""
