"""The formats that runs are exported in."""

from typing import Literal

ExportFormat = Literal["json", "otlp", "csv", "html", "site"]

ENDINGS: dict[ExportFormat, str] = {
    "json": ".json",
    "otlp": ".otlp.json",
    "csv": ".csv",
    "html": ".html",
    "site": ".zip",
}
MEDIA_TYPES: dict[ExportFormat, str] = {
    "json": "application/json",
    "otlp": "application/json",
    "csv": "text/csv",
    "html": "text/html",
    "site": "application/zip",
}
