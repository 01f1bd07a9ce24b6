"""The errors that recur."""

from agent_debugger.index.error_forms import form_of
from agent_debugger.model.patterns import ErrorGroups
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Store


def error_groups(store: Store, where: RunFilter, limit: int, offset: int) -> ErrorGroups:
    found = store.analytics.errors(where, limit + 1, offset)
    groups = {(group.example_run_ids[0], group.message): group for group in found[:limit]}
    run_ids = {run_id for run_id, _ in groups}
    for step in sorted(store.analytics.failed_steps(run_ids), key=lambda step: step.plumbing):
        message = step.error or step.apparent_error or ""
        if (group := groups.get((step.run_id, form_of(message)))) and not group.example:
            group.example, group.example_step_id, group.example_step_name = message, step.id, step.name
            group.is_apparent = not step.error
    for run in store.runs.get(run_ids).values():
        if group := groups.get((run.id, form_of(run.error or ""))):
            group.example = group.example or run.error
    return ErrorGroups(found[:limit], str(offset + limit) if len(found) > limit else None)
