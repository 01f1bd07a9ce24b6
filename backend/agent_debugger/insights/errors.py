"""The errors that recur."""

from agent_debugger.index.error_forms import form_of
from agent_debugger.insights.grouping import unsaid_filter
from agent_debugger.model.patterns import ErrorGroup, ErrorGroups
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Store


def error_groups(store: Store, where: RunFilter, limit: int, offset: int) -> ErrorGroups:
    found = store.analytics.errors(where, limit + 1, offset)
    page = found[:limit]
    for group in page:
        group.filter |= unsaid_filter(where)
    _add_examples(store, page)
    return ErrorGroups(page, str(offset + limit) if len(found) > limit else None)


def _add_examples(store: Store, page: list[ErrorGroup]) -> None:
    """Each from the group's latest run: a step's error, and else the run's own."""
    groups = {(group.example_run_ids[0], group.message): group for group in page}
    run_ids = {run_id for run_id, _ in groups}
    for step in sorted(store.analytics.failed_steps(run_ids), key=lambda step: step.plumbing):
        message = step.error or step.apparent_error or ""
        if (group := groups.get((step.run_id, form_of(message)))) and not group.example:
            group.example, group.example_step_id, group.example_step_name = message, step.id, step.name
            group.is_apparent = not step.error
    for run in store.runs.get(run_ids).values():
        if group := groups.get((run.id, form_of(run.error or ""))):
            group.example = group.example or run.error
