"""An OpenAI-compatible model on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content):
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]}


def calling(*calls):
    """Each call is a tool's name and its arguments."""
    tool_calls = [
        {"id": f"live_{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for n, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": None, "tool_calls": tool_calls}
    return {"choices": [{"message": message, "finish_reason": "tool_calls"}]}


class ScriptedModel:
    """`script` gets the last message, and gives a sentence, or a function that writes the whole HTTP answer."""

    def __init__(self):
        self.script, self.requests, self.closing = lambda _: "", [], threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def answer_with(self, status, body, headers=None):
        self.script = lambda _: lambda handler: handler.reply(status, body, headers)

    def answer_by(self, reply_to):
        """`reply_to` gets the whole request, and gives the answer's body."""
        self.script = lambda _: lambda handler: handler.reply(200, reply_to(handler.body))

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.raw = self.rfile.read(int(self.headers["Content-Length"]))
        body = self.body = json.loads(self.raw)
        model = self.server.model
        model.requests.append({"path": self.path, "authorization": self.headers["Authorization"], "body": body})
        answer = model.script(body["messages"][-1]["content"] if "messages" in body else None)
        with suppress(ConnectionError):
            answer(self) if callable(answer) else self.reply(200, completion(answer))

    def reply(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(content))} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
