"""The official MCP client on `agent-debugger mcp`, for tests that are not async."""

import json
import re
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal

BOUND = 10_000


class CodingAgent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments))

    def ask(self, tool, /, **arguments):
        return text_of(self.start(tool, **arguments).result())

    def refusal(self, tool, /, **arguments):
        return text_of(self.start(tool, **arguments).result(), is_error=True)

    def pages(self, tool, /, **arguments):
        """Does as each answer's last line says."""
        pages = [self.ask(tool, **arguments)]
        while more := re.search(r"More: the same call with (.*)", pages[-1].rpartition("\n")[2]):
            arguments |= {name: json.loads(value) for name, value in re.findall(r'(\w+)=("[^"]*"|\d+)', more[1])}
            pages.append(self.ask(tool, **arguments))
        return pages


def text_of(result, is_error=False):
    (content,) = result.content
    assert bool(result.is_error) == is_error, content.text
    assert len(content.text.encode()) <= BOUND
    return content.text


def recorded_in(pages):
    """The text of all blocks, put together again."""
    lines = [line for page in pages for line in page.split("\n") if line.startswith("|")]
    return "".join(line[2:] if line.startswith("|+") else "\n" + line[2:] for line in lines)[1:]


@contextmanager
def coding_agent(server, mode="auto", **variables):
    from mcp import Client, StdioServerParameters

    env = {name: value for name, value in (server.env | variables).items() if value is not None}
    command = StdioServerParameters(command=server.executable, args=["mcp"], env=env, cwd=server.folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command, mode=mode)) as client:
        yield CodingAgent(portal, client)
