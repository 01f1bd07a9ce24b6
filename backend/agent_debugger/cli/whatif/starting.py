"""`agent-debugger fork` and `blame`: the estimate first, and then the spending. Each gives its exit code."""

from agent_debugger.cli.api import Api, Json, NoAnswer, path
from agent_debugger.cli.figures import counted, dollars, excerpt
from agent_debugger.cli.output import Output
from agent_debugger.cli.references import find_run, find_run_or_step, short
from agent_debugger.cli.session import Flags, command
from agent_debugger.cli.whatif.choosing import draft_of, first_that_fits, model_calls
from agent_debugger.cli.whatif.following import DONE, FAILED, Follower
from agent_debugger.cli.whatif.requests import Request
from agent_debugger.cli.whatif.wording import fork_session, in_flags
from agent_debugger.model.errors import Conflict, Invalid
from agent_debugger.model.json_values import as_text

_LISTED_CALLS = 20
_WORDS_OF_A_PART = ("name", "arguments", "response", "content")


def run_fork(flags: Flags) -> int:
    request = Request(flags)
    with fork_session(flags) as (api, out):
        run, named = find_run_or_step(api, flags["target"])
        calls = model_calls(api, run)
        if named and named["type"] != "llm_call":
            raise Conflict(f"Step {named['index']} is no model call, but of type {named['type']}. {_calls_are(calls)}")
        call = named or first_that_fits(api, run, calls, request.messages)
        draft = draft_of(api, call)
        route, body = path("/api/steps/{}/fork", call["id"]), request.fork(api, run, draft)
        preview = api.post(f"{route}/estimate", body)
        out.paragraph(f"Fork of {_title(run)}, from step {call['index']}: {call['name']}.")
        if not named and len(calls) > 1:
            out.paragraph(f"{_calls_are(calls)} Name another as {short(run['id'])}:INDEX.")
        if flags["dry_run"]:
            _list_messages(out, draft)
        out.paragraph(f"Edit: {preview['arms'][0]['label']}.")
        return _spend(api, out, flags, route, body, preview)


def run_blame(flags: Flags) -> int:
    request = Request(flags)
    with fork_session(flags) as (api, out):
        failing, step = find_run_or_step(api, flags["failing"])
        passing = _nearest_passing(api, failing) if flags["passing"] is None else find_run(api, flags["passing"])
        if passing["id"] == failing["id"]:
            raise Invalid("Those are the same run. Leave the second out, for the nearest run that passed.")
        body = request.blame(api, failing=failing["id"], passing=passing["id"], step_id=step["id"] if step else None)
        preview = api.post("/api/blame/estimate", body)
        if preview["run_id"] != failing["id"]:
            failing, passing = passing, failing
        index = api.get(path("/api/steps/{}", preview["step_id"]))["index"]
        nearest = ", the nearest that passed" if flags["passing"] is None else ""
        labels = [arm["label"] for arm in preview["arms"] if not arm["is_control"]]
        out.paragraph(f"Failing: {_title(failing)}, at step {index}.")
        out.paragraph(f"Passing: {_title(passing)}{nearest}.")
        out.paragraph(f"{counted(len(labels), 'difference')} to test:")
        for label in labels:
            out.paragraph(label, "  ")
        return _spend(api, out, flags, "/api/blame", body, preview)


def _spend(api: Api, out: Output, flags: Flags, route: str, body: Json, preview: Json) -> int:
    is_guessed = any(warning["code"] == "check_guessed" for warning in preview["warnings"])
    if preview["check_summary"] and not is_guessed:
        out.paragraph(f"Check: a sample passes if it {preview['check_summary']}.")
    out.paragraph(_estimate(preview))
    for warning in preview["warnings"]:
        out.warn(in_flags(warning["message"]))
    if flags["dry_run"]:
        out.result(preview)
        return DONE
    cost = preview["estimate"]["cost_usd"]
    question = "Start, at an unknown cost?" if cost is None else f"Start, for about {dollars(cost)}?"
    asks = out.can_ask and not flags["yes"]
    if asks and not api.get("/api/settings")["model_url"]:
        raise Invalid("No model is configured. Give its URL in Settings, or set MODEL_URL.")
    if asks and not out.confirm(question):
        out.paragraph("Nothing was sent.")
        return FAILED

    def start() -> str:
        try:
            return str(api.post(route, body)["fork_id"])
        except NoAnswer:
            listing = command(f"forks list {short(preview['run_id'])}", flags)
            raise NoAnswer(f"The server did not answer, but the fork may have started. See `{listing}`.") from None

    return Follower(api, out, flags).follow(start, already_told=preview["warnings"])


def _estimate(preview: Json) -> str:
    estimate, arms = preview["estimate"], preview["arms"]
    samples = counted(estimate["samples"], "sample")
    if arms[-1]["is_control"]:
        samples += f" with {counted(estimate['samples'] // len(arms), 'control')} among them"
    calls = f"about {counted(estimate['model_calls'], 'model call')} (at most {estimate['max_model_calls']:,})"
    tokens = counted(estimate["input_tokens"] + estimate["output_tokens"], "token")
    cost = "an unknown cost"
    if estimate["cost_usd"] is not None:
        cost = f"{dollars(estimate['cost_usd'])} (capped at {dollars(estimate['max_cost_usd'])})"
    return f"Estimate: {samples}, {calls}, {tokens} and {cost}."


def _nearest_passing(api: Api, run: Json) -> Json:
    if not (nearest := api.get(path("/api/runs/{}/nearest-passing", run["id"]))["run"]):
        raise Conflict(f"No other run of this agent passed. Name one to compare {short(run['id'])} with.")
    return dict(nearest)


def _list_messages(out: Output, draft: Json) -> None:
    rows = []
    for index, message in enumerate(draft["messages"]):
        words = (part.get(field) for part in message["parts"] for field in _WORDS_OF_A_PART if "modality" not in part)
        rows.append((index, message["role"], excerpt(" ".join(map(as_text, filter(None, words))), 100)))
    out.say("")
    out.table(("Message", "Role", "As recorded"), rows, wraps="As recorded")
    out.say("")


def _calls_are(calls: list[Json]) -> str:
    indexes = ", ".join(str(call["index"]) for call in calls[:_LISTED_CALLS])
    more = f" and {len(calls) - _LISTED_CALLS:,} more" if len(calls) > _LISTED_CALLS else ""
    return f"The run's model calls are at steps {indexes}{more}."


def _title(run: Json) -> str:
    about = ", ".join(filter(None, [excerpt(run["agent"] or "", 60), run["outcome"] or run["status"]]))
    return f"run {short(run['id'])} ({about})"
