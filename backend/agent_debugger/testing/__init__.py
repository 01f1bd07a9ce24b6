"""Replays a recorded run against an agent, in a test, with no model and no server.

The names in `__all__` are public. The modules in this package are internal.
"""

from agent_debugger.testing._replay import Replayed, ReplayFailed, StandIn, replay, stand_in

__all__ = ["ReplayFailed", "Replayed", "StandIn", "replay", "stand_in"]
