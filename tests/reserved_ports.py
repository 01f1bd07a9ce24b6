"""A plugin for the acceptance checks. They let go of a port before using it, so side by side two may get the same."""

import sys

from bench.server import free_ports


def pytest_configure():
    if harness := sys.modules.get("harness"):
        harness.free_ports = free_ports
