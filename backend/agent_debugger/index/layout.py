"""How the spans of a run relate: who leads, which are real calls, and what comes after what."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from agent_debugger.index import twins
from agent_debugger.index.agents import Agents
from agent_debugger.index.facts import MAX_NAME, Facts
from agent_debugger.index.gist import cut
from agent_debugger.index.order import place
from agent_debugger.index.tool_links import Link, link_tools, match_by_name
from agent_debugger.index.tree import Tree, in_time
from agent_debugger.model.ids import span_id_for
from agent_debugger.model.steps import UNEXPLAINED_FAILURE

_LAST_WORD = re.compile("[ .:/]")


class Layout:
    def __init__(self, recorded: dict[str, Facts]) -> None:
        self.tree = tree = Tree(recorded)
        self.calls, tools = twins.model_calls(tree), twins.tool_calls(tree)
        self.real = {call.facts.id: call for call in self.calls + tools}
        self.spans = recorded | {span_id: call.facts for span_id, call in self.real.items()}
        self.parent = dict(tree.parent)
        self.agents = Agents(tree, [call.facts for call in self.real.values()])
        self.leads = self.agents.leads

        # A transcript that ends on tool results has them in a last turn that is no call.
        readers = [call.facts for call in self.calls] + [
            span for span in tree.tops if span.answers and span.kind == "other"
        ]
        links = link_tools(readers, [call.facts for call in tools], self.agents.owner)
        links = [link for link in links if link.tools or not link.asker.native]
        match_by_name(links, self._unmarked_tools(links), self.agents.owner)
        for link in links:
            link.tools = link.tools or [self._inferred_tool(link)]
            self._adopt_tools(link)
        self.link_of = {tool.id: link for link in links for tool in link.tools}
        self.begins = place(self.spans, self.parent, self._causes())
        self.settles = self._settling_times()

    def _unmarked_tools(self, links: list[Link]) -> list[Facts]:
        """Plain function spans that have the name of a tool that was asked for and has no span."""
        wanted = {link.ask.name for link in links if not link.tools}
        if not wanted:
            return []
        plain = (
            span
            for span in self.tree.top_down
            if span.kind in ("other", "workflow") and self.agents.owner.get(span.id) is not span
        )
        named = (
            replace(span, kind="tool", name=_LAST_WORD.split(span.name)[-1]) for span in plain if span.id in self.parent
        )
        return sorted((span for span in named if span.name in wanted), key=in_time)

    def _inferred_tool(self, link: Link) -> Facts:
        asker = link.asker
        tool = Facts(
            id=span_id_for(f"{asker.id}/{link.position}"),
            kind="tool",
            name=cut(link.ask.name, MAX_NAME),
            agent=self.agents.name_for(asker),
            placed_at=max(asker.placed_at, asker.end),
            arrived_at=link.position,
            timed=False,
            inferred=True,
        )
        if asker.id in self.parent:
            self.parent[tool.id] = self.parent[asker.id]
        return tool

    def _adopt_tools(self, link: Link) -> None:
        """A result that is marked as an error fails its call, even where the span does not say so."""
        last = link.tools[-1]
        if link.answer and link.answer.failed and not last.error and not last.native:
            link.tools[-1] = replace(last, error=link.answer.gist or UNEXPLAINED_FAILURE)
        for tool in link.tools:
            self.spans[tool.id] = tool
            self.real.setdefault(tool.id, twins.Call(tool)).facts = tool

    def _causes(self) -> Iterator[tuple[str, str]]:
        for tool_id, link in self.link_of.items():
            if not link.asker.native:
                yield link.asker.id, tool_id
                # A later attempt under the same id is not the one whose result was read.
                if link.reader and tool_id == link.tools[0].id:
                    yield tool_id, link.reader.id

    def _settling_times(self) -> dict[str, int]:
        """When each output came to exist: after its children's, and a model's before the tools that it asked for."""
        settles = {each.id: max(self.begins[each.id], each.end if each.timed else 0) for each in self.spans.values()}
        for span_id in reversed(self.begins):
            if above := self.parent.get(span_id):
                settles[above] = max(settles[above], settles[span_id] + 1)
        for tool_id, link in self.link_of.items():
            asker_id = link.asker.id
            settles[asker_id] = max(self.begins[asker_id], min(settles[asker_id], self.begins[tool_id] - 1))
        return settles
