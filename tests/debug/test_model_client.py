"""The key goes only where it should, and no server can hold the client up."""

import asyncio
import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_debugger.access.config import Config
from agent_debugger.access.preferences import Preferences
from agent_debugger.access.vault import Vault
from agent_debugger.debug.model_client import Endpoint, ModelFailure, connect, message_of
from agent_debugger.model.errors import Invalid
from tests.scripted_model import ScriptedModel, completion

KEY = "sk-hush-0123456789"


@pytest.fixture
def model():
    yield (made := ScriptedModel())
    made.close()


other = model


def ask(url, seconds=10, **fields):
    async def complete():
        async with connect(Endpoint(url, **{"key": KEY, "is_loopback": True} | fields)) as client:
            return await client.complete({"messages": [{"role": "user", "content": "Hi"}]}, seconds, 10_000)

    with ThreadPoolExecutor(1) as thread:  # Playwright may have this thread's event loop.
        return message_of(thread.submit(asyncio.run, complete()).result())["content"]


def failure(url, **options):
    with pytest.raises(ModelFailure) as raised:
        ask(url, **options)
    assert "hush" not in str(raised.value)
    return raised.value


@pytest.mark.parametrize("suffix", ["", "/", "/chat/completions"])
def test_a_request_has_the_name_and_key_and_skips_the_proxy(model, other, monkeypatch, suffix):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
    model.script = lambda _: f"Your key is {KEY}"
    assert ask(f"{model.url}{suffix}?api-version=1", name="small") == "Your key is [secret]"
    [request] = model.requests
    assert (request["path"], request["authorization"]) == ("/v1/chat/completions?api-version=1", f"Bearer {KEY}")
    assert (request["body"]["model"], other.requests) == ("small", [])


def test_a_redirect_is_not_followed(model, other):
    model.answer_with(307, {}, {"Location": f"{other.url}/chat/completions"})
    assert "redirect" in str(failure(model.url))
    assert other.requests == []


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, {"error": {"message": "Wrong key sk-hush***89"}}, "refused the key (401)"),
        (404, {"error": f"no model for {KEY}"}, "answered 404: no model for [secret]."),
        (502, b"<html>Bad gateway", "answered 502."),
        (200, b"\xff\x00", "other than a chat completion"),
        (200, {"choices": [7]}, "other than a chat completion"),
        (200, b"[" * 5000, "other than a chat completion"),
        (200, completion("word " * 5000), "over 10,000 bytes"),
    ],
    ids=range(7),
)
def test_a_bad_answer_is_explained(model, status, body, cause):
    model.answer_with(status, body)
    assert cause in str(failure(model.url))


def test_a_compressed_answer_is_never_unpacked(model):
    model.answer_with(200, gzip.compress(json.dumps(completion("a" * 10**6)).encode()), {"Content-Encoding": "gzip"})
    assert "other than a chat completion" in str(failure(model.url))


def test_a_refusal_says_when_to_come_back(model):
    model.answer_with(429, {}, {"Retry-After": "7"})
    refusal = failure(model.url)
    assert (refusal.status, refusal.retry_after) == (429, "7")


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"], ids=["head", "body"])
def test_a_server_that_trickles_is_given_up_on(model, opening):
    def trickle(handler):
        handler.wfile.write(opening)
        while not model.closing.wait(0.02):
            handler.wfile.write(b" ")

    model.script = lambda _: trickle
    assert "did not answer within 0.3 seconds" in str(failure(model.url, seconds=0.3))


def test_a_server_that_hangs_up(model):
    model.script = lambda _: lambda handler: None
    assert "no complete answer" in str(failure(model.url))


@pytest.fixture
def preferences(debugger):
    """Makes them as a start with these variables would. Nothing here is sent."""

    def make(**variables):
        config = Config(data_dir=debugger.backend.config.data_dir, **variables)
        return Preferences(debugger.store.settings, Vault(debugger.store.settings, config), config)

    make().change({"model_url": None, "model_key": None})
    return make


def test_the_key_of_the_environment_stays_with_its_host(preferences):
    chosen = preferences(model_url="https://a.test/v1", model_key="env")
    keys = {"https://A.test:443/v2": "env", "https://b.test/v1": None, "http://a.test/v1": None, None: "env"}
    for url, key in keys.items():
        chosen.change({"model_url": url})
        assert (chosen.model().key, chosen.view().model_key.is_set) == (key, key is not None)
    chosen.change({"model_url": "https://a.test/v1"})
    assert preferences(model_key="env").model().key is None


def test_a_new_url_clears_the_saved_key(preferences):
    chosen = preferences()
    chosen.change({"model_url": "https://a.test/v1", "model_key": "first"})
    chosen.change({"model_url": "https://a.test/v1/", "model_name": "small"})
    assert chosen.model().key == "first"
    chosen.change({"model_url": "https://b.test/v1", "model_key": "second"})
    assert chosen.model().key == "second"
    chosen.change({"model_url": "https://c.test/v1"})
    chosen.change({"model_url": "https://b.test/v1"})
    assert chosen.model().key is None


def test_a_saved_key_does_not_follow_the_variable_to_another_host(preferences):
    preferences(model_url="https://a.test/v1").change({"model_key": "saved"})
    assert preferences(model_url="https://a.test/v1").model().key == "saved"
    assert preferences(model_url="https://b.test/v1").model().key is None


def test_a_password_in_the_variable_is_sent_but_never_shown(preferences, model):
    endpoint = preferences(model_url=model.url.replace("//", "//me:hush@")).model()
    assert (endpoint.url, endpoint.is_loopback, "hush" in repr(endpoint)) == (model.url, True, False)
    ask(endpoint.url, key=None, login=endpoint.login)
    assert model.requests[0]["authorization"] == "Basic bWU6aHVzaA=="


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"model_url": "a.test:80"}, "MODEL_URL"), ({"model_url": "http://a.test", "model_key": "a\nb"}, "MODEL_KEY")],
)
def test_a_variable_that_cannot_be_used_is_named(preferences, variables, cause):
    with pytest.raises(Invalid, match=cause):
        preferences(**variables).model()
