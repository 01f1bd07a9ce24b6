"""`agent-debugger search`."""

from agent_debugger.cli.api import Api, Json, path, with_query
from agent_debugger.cli.filters import filters_of
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import answer_in_json, one_line, standing, tell_if_more
from agent_debugger.cli.references import shortened
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Invalid


def run_search(flags: Flags) -> None:
    if not (words := " ".join([*flags["words"], flags["query"] or ""]).strip()):
        raise Invalid("Give the words to search for.")
    with session(flags) as (api, out):
        query = filters_of(api, flags) | {"q": words, "type": flags["type"]}
        found, page = api.first("/api/search", "hits", flags["limit"], query), with_query("/search", query)
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        if not found["hits"]:
            out.note("Nothing holds all of these words.")
            return
        _show_hits(api, out, found["hits"])
        tell_if_more(out, found)
        out.note(f"Open it: {api.link(page)}")


def _show_hits(api: Api, out: Output, hits: list[Json]) -> None:
    """Each starts with what `show` takes. A pipe gets one line for each."""
    if out.width is None:
        rows = [(hit["step_id"] or hit["run_id"], *_place(hit), one_line(hit["snippet"])) for hit in hits]
        out.table(("Id", "Agent", "Result", "In", "Text"), rows, cuts="Text")
        return
    ids = shortened((hit["run_id"] for hit in hits), whole=False)
    for hit in hits:
        index = f":{api.get(path('/api/steps/{}', hit['step_id']))['index']}" if hit["step_id"] else ""
        out.line(Toned("  ".join([ids[hit["run_id"]] + index, *_place(hit)]), "bold"))
        marked = (f"«{part['text']}»" if part["match"] else part["text"] for part in hit["snippet_parts"])
        out.paragraph(one_line("".join(marked)), "  ")


def _place(hit: Json) -> tuple[str, str, str]:
    within = f"a {hit['annotation']['kind']}" if hit["annotation"] else hit["step_name"] or "the run"
    return hit["agent"] or "-", standing(hit["run_status"], hit["run_outcome"]), within
