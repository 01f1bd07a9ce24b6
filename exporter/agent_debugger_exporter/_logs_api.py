"""OpenTelemetry's logs modules, which lost their underscore in 1.46."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("opentelemetry.sdk.logs"):
    from opentelemetry import logs as api
    from opentelemetry.sdk import logs as sdk
    from opentelemetry.sdk.logs import export
else:
    api = import_module("opentelemetry._logs")
    sdk = import_module("opentelemetry.sdk._logs")
    export = import_module("opentelemetry.sdk._logs.export")

__all__ = ["api", "export", "sdk"]
