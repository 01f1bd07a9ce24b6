"""Trace and span ids that do not come from the agent's own random numbers."""

import os
import random

from opentelemetry.sdk.trace.id_generator import RandomIdGenerator

_numbers = random.Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_numbers.seed)


class UnseededIds(RandomIdGenerator):
    """With the SDK's, an agent that calls `random.seed` gives each run the same id, and so overwrites the last."""

    def generate_span_id(self) -> int:
        return _numbers.getrandbits(64) or 1

    def generate_trace_id(self) -> int:
        return _numbers.getrandbits(128) or 1
