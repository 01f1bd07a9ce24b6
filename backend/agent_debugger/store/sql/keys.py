"""What runs are grouped by, as SQL."""

from typing import Any

from agent_debugger.model.json_values import as_text, loads
from agent_debugger.model.runs import METADATA
from agent_debugger.store.analytics import GroupBy
from agent_debugger.store.sql.filters import LIST_FILTERS, column, metadata_pair_of, status_now


def key_of(by: GroupBy | None) -> tuple[str, list[Any]]:
    """A run is repeated for each value of a list, and has a null key where it has none."""
    if by is None:
        return "NULL::VARCHAR", []
    if isinstance(by, int):
        return f"(listed_at // {by * 10**9:d} * {by:d})::VARCHAR", []
    if by.startswith(METADATA):
        return metadata_pair_of(by.removeprefix(METADATA))
    if by in LIST_FILTERS:
        values = "list_distinct(tags)" if by == "tag" else LIST_FILTERS[by]
        # Lists that are unnested together are padded with nulls to the longest.
        return f"unnest([0]) AS at_least_one, unnest({values})", []
    if by == "status":
        return status_now()
    return column(by), []


def read_key(by: GroupBy | None, stored: str | None) -> str | None:
    is_pair = isinstance(by, str) and by.startswith(METADATA)
    return as_text(loads(stored)[1]) if is_pair and stored else stored
