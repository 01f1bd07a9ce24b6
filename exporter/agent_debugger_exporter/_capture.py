"""Most libraries record no messages until a variable tells them to."""

import os
import sys
from importlib.util import find_spec

from agent_debugger_exporter._settings import variable

_STANDARD = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_NO = ("0", "false", "no", "off", "no_content")

_set_by_us: set[str] = set()


def switch_capture(wanted: bool | None) -> None:
    """None means on, unless the standard variable says no. A library's own switch that the user set stays."""
    is_off = (variable(_STANDARD) or "").lower() in _NO
    if wanted is False:
        while _set_by_us:
            os.environ.pop(_set_by_us.pop(), None)
        os.environ[_STANDARD] = "NO_CONTENT"
    elif wanted or not is_off:
        if is_off:
            del os.environ[_STANDARD]
        for name, value in _switches().items():
            if not variable(name):
                os.environ[name] = value
                _set_by_us.add(name)


def _switches() -> dict[str, str]:
    switches = {_STANDARD: "SPAN_ONLY", "ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE": "content"}
    if not variable(_STANDARD):
        # Older instrumentation takes SPAN_ONLY only together with this.
        switches["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
    # Its variable has a name that other programs might use too.
    if "agent_framework" in sys.modules or find_spec("agent_framework"):
        switches["ENABLE_SENSITIVE_DATA"] = "true"
    return switches
