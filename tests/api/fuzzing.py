"""Sends every operation of the OpenAPI document what schemathesis makes of it, valid and not, and awkward values.

For a longer search: python -m tests.api.fuzzing EXAMPLES SEED
Schemathesis only makes the requests here. It has no telemetry, and is given no address and no report to write.
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

import httpx
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core import NotSet
from schemathesis.core.control import SkipTest

from tests.api.sound_requests import ADMIN, model_reply, record_runs, sound_parts
from tests.awkward import places, replaced, spoiled
from tests.scripted_model import ScriptedModel
from tests.server import Server

# Whatever has such a name is never sent as it was generated: the server might connect to it.
DESTINATION = re.compile("(^|_)(url|uri|host|endpoint|proxy)s?$")
# A dozen operations share the filters of this one. Together they are slow to generate, and match no run.
FILTERED, MOST_FILTERS = "/api/stats/dimensions", 3


class Fuzzer:
    """A request is a dict of `path`, `query`, `headers` and perhaps `body`."""

    def __init__(self, server, model, number):
        self.server, self.model, self.number = server, model, number
        self.random = random.Random(number)
        self.statuses, self.faults = defaultdict(Counter), []
        self.known = record_runs(server)
        self.sound = sound_parts(self.known, model.url)

    def operations(self):
        document = self.server.get("/openapi.json")
        filters = document["paths"][FILTERED]["get"]["parameters"]
        for operation in (each for methods in document["paths"].values() for each in methods.values()):
            shared = [each for each in operation.get("parameters", []) if each in filters]
            for each in self.random.sample(shared, max(len(shared) - MOST_FILTERS, 0)):
                operation["parameters"] = [other for other in operation["parameters"] if other != each]
        schema = schemathesis.openapi.from_dict(document, config=schemathesis.Config())
        return sorted((each.ok() for each in schema.get_all_operations()), key=harm)

    def try_operation(self, operation, examples):
        least, *others = self._generated(operation, GenerationMode.POSITIVE, examples + 1)
        if operation.body or operation.query:
            others += self._generated(operation, GenerationMode.NEGATIVE, examples)
        sound = self._aimed(least, operation, lambda known, _: known[0])
        for part, value in self.sound.get(operation.label, {}).items():
            sound[part] = value
        aimed = [self._aimed(each, operation, self._mostly_known) for each in others]
        accepted = [each for each in [sound, *aimed] if self.send(operation, each)] or [sound]
        for request in self.random.choices(accepted, k=examples):
            if parts := [name for name, value in request.items() if any(places(value))]:
                part = self.random.choice(parts)
                self.send(operation, request | {part: spoiled(request[part], self.random)})

    def _generated(self, operation, mode, examples):
        """The first is the least that the schema allows."""
        found = []

        @seed(f"{self.number} {operation.label}")
        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def collect(case):
            parts = {"path": case.path_parameters, "query": case.query, "headers": case.headers}
            body = {"body": case.body} if case.media_type and not isinstance(case.body, NotSet) else {}
            found.append({name: dict(value or {}) for name, value in parts.items()} | body)

        with suppress(Unsatisfiable, SkipTest):  # Any text is valid for some.
            collect()
        return found

    def _aimed(self, request, operation, choose):
        """Left alone, nearly every request would end at an unknown id."""
        for part, name in [path for path in places(request) if len(path) == 2]:
            kind = "replay_id" if name == "session_id" and operation.path.startswith("/api/replay/") else name
            if kind in self.known:
                request = replaced(request, (part, name), choose(self.known[kind], request[part][name]))
        return request

    def _mostly_known(self, known, generated):
        return self.random.choice(known) if self.random.random() < 0.8 else generated

    def send(self, operation, request):
        """Tells whether it was accepted."""
        for path in reversed(list(places(request))):
            if DESTINATION.search(str(path[-1])):
                request = replaced(request, path, self.model.url)
        try:
            built = self._built(operation, request)
            with closing(self.server.http.send(built, stream=True)) as reply:
                is_endless = reply.headers.get("Content-Type", "").startswith("text/event-stream")
                content = next(reply.iter_raw()) if is_endless else reply.read()
        except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeEncodeError):
            return False  # HTTP cannot carry it.
        self.statuses[operation.label][reply.status_code] += 1
        if reply.status_code >= 500:
            self.faults.append(f"{built.method} {str(built.url)[:500]} {built.content[:1000]} gave {content[:300]}")
        elif reply.is_success and built.method == "POST" and operation.path.endswith(("/fork", "/blame")):
            self.server.post(f"/api/forks/{json.loads(content)['fork_id']}/cancel", {})
        return reply.is_success

    def _built(self, operation, request):
        in_path = {name: quote(str(value), "", errors="surrogatepass") for name, value in request["path"].items()}
        query = urlencode(request["query"], doseq=True, errors="surrogatepass")
        url = f"{self.server.url}{operation.path.format_map(in_path)}?{query}"
        headers = {name: str(value) for name, value in request["headers"].items()}
        body = request.get("body", b"")
        content = body if isinstance(body, bytes) else json.dumps(body, default=str).encode()
        headers["Content-Type"] = "application/json"
        return self.server.http.build_request(operation.method, url, headers=headers, content=content)


def harm(operation):
    """What spoils the runs comes after what needs them sound, and before what reads them."""
    method, path = operation.method.upper(), operation.path
    if (method, path) == ("PATCH", "/api/settings"):
        return 5  # Retention.
    if method == "DELETE":
        return 4 if path.startswith(("/api/runs/", "/api/sessions/", "/api/users/")) else 3
    if method == "GET":
        return 2
    return 1 if path.startswith(("/v1/", "/api/ingest/", "/api/import")) else 0


def fuzz(examples, number):
    with closing(ScriptedModel()) as model, tempfile.TemporaryDirectory() as folder:
        model.answer_by(model_reply)
        server = Server(Path(folder), fresh=True, AGENT_ADMIN_TOKEN=ADMIN, MODEL_URL=model.url, MODEL_NAME="gpt-4o")
        try:
            fuzzer = Fuzzer(server.start(), model, number)
            for operation in fuzzer.operations():
                fuzzer.try_operation(operation, examples)
            server.get("/health")
        except httpx.TransportError as error:
            raise AssertionError(f"{error.request}: {server.log.read_text()[-5000:]}") from error
        finally:
            server.kill()
        logged = re.findall(r"^Traceback.*\n(?: .*\n)*.*", server.log.read_text(), re.MULTILINE)
    return {"faults": fuzzer.faults, "logged": logged, "statuses": fuzzer.statuses}


if __name__ == "__main__":
    settings.register_profile("fuzzing", database=None, deadline=None)
    settings.load_profile("fuzzing")
    print(json.dumps(fuzz(*map(int, sys.argv[1:]))))
