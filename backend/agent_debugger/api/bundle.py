"""Where the dashboard was built to."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
# The dashboard as it goes into a recording.
VIEWER = STATIC / "recording"
