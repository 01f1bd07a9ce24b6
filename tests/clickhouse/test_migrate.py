"""`migrate`, and that both engines then give the same answers."""

import gzip
import io
import json
import random
from contextlib import closing
from datetime import UTC, datetime

import httpx
import pyarrow.parquet
import pytest

from agent_debugger.cli.in_process import app_transport, wait_until_indexed
from agent_debugger.model.errors import Unavailable
from agent_debugger.store import migration
from agent_debugger.store.clickhouse.journal import ClickhouseJournal
from agent_debugger.store.embedded.migrations import MIGRATIONS
from agent_debugger.store.embedded.store import EmbeddedStore
from tests.operations.outcomes import findings, opened, refusal, said
from tests.server import CORPUS
from tests.store.test_journal import chunk
from tests.traces import FAILING_CASES, Debugger, agent, chat, says, span, tool

KEY = "11" * 32
GROUPINGS = ["agent", "model", "tool", "tag", "status", "outcome", "user_id", "version", "metadata.plan"]
FILTERS = ["", "all=true", "problems=true", "passed=false", "tool=pay", "tag=b", "lacks=tag&lacks=metadata.plan"]
FILTERS += ["metadata.plan=pro", "flagged=any", "rule=order", "q=refund", "forks=true", "id_prefix=0", "agent=nobody"]
QUERIES = ["refund", "ref*", '"could not be"', '"the ref"*', "59.90 order", "KÖLN", "天气", "keepsake", "e*", "a_b"]
QUESTIONS = [
    *(f"{route}?{each}" for route in ("runs", "stats", "sessions", "errors") for each in FILTERS),
    *(f"stats?group_by={each}" for each in GROUPINGS),
    *(f"runs?sort={key}&order={order}&limit=7" for key in ("cost_usd", "step_count") for order in ("asc", "desc")),
    *(f"runs?q={each}&all=true" for each in QUERIES),
    "stats/history?group_by=version",
    "stats/compare?group_by=version&agent=shop",
    "stats/dimensions",
    "batches?group_by=version&task_key=plan",
    "patterns",
    "facets",
    "check",
    "sessions?limit=3",
    "annotations",
    "annotations?q=keep*",
    "tokens",
    "settings",
    "audit?action=export",
]


@pytest.fixture
def directory(tmp_path):
    """A record of the latest format, which has something of everything."""
    (folder := tmp_path / "data").mkdir()
    sample = CORPUS.with_name("formats") / f"{len(MIGRATIONS)}.sqlite.gz"
    (folder / "record.sqlite").write_bytes(gzip.decompress(sample.read_bytes()))
    return folder


@pytest.fixture
def migrate(command, url):
    return lambda *arguments: command("migrate", *arguments, AGENT_STORE_URL=url, AGENT_ENCRYPTION_KEY=KEY)


def add_varied_runs(debugger):
    rng = random.Random(5)
    for case in FAILING_CASES[::4]:
        debugger.send_case(case)
    for number in range(70):
        names = rng.sample(["look", "pay", "mail", "wait"], rng.randrange(4))
        claims = {
            "agent_debugger.outcome": rng.choice([None, "failure"]) if "mail" not in names else "failure",
            "agent_debugger.tags": rng.choice([None, "a", "a,b"]),
            "agent_debugger.metadata.plan": rng.choice([None, "pro", "free", 7]),
            "gen_ai.conversation.id": f"chat {number // 3}",
            "gen_ai.agent.version": f"v{number % 2}",
            "user.id": rng.choice([None, "u'1", "u2"]),
        }
        score = ("gen_ai.evaluation.result", {"gen_ai.evaluation.name": "fit", "gen_ai.evaluation.score.value": number})
        call = chat([says("user", "Köln 今天天气 a_b")], says("assistant", "ok"), (rng.randrange(900), 9))
        spans = [span(1, agent("shop") | claims, at=number * 99, lasts=rng.randrange(50))]
        spans.append(span(2, call, parent=1, at=number * 99, events=[score] * (number % 2)))
        for place, name in enumerate(names, 3):
            error = rng.choice([None, None, f"order {number} not found"])
            spans.append(span(place, tool(name), parent=1, at=number * 99 + place, lasts=rng.random(), error=error))
        debugger.send(*spans)
    rules = [{"name": "order", "tool": "pay", "only_after": "lo*"}, {"name": "calm", "never_tool": "wait"}]
    debugger.backend.flagger.replace_rules({"rules": rules})


def differences(one, other, path=""):
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        yield from (found for key in one for found in differences(one[key], other[key], f"{path} {key}"))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        yield from differences(dict(enumerate(one)), dict(enumerate(other)), path)
    elif isinstance(one, datetime) and other == one.replace(tzinfo=UTC):  # Only ClickHouse's Parquet names the zone.
        return
    elif other != (pytest.approx(one) if isinstance(one, float) else one):  # Sums depend on their order.
        yield f"{path}: {one!r:.200} != {other!r:.200}"


def answers_of(backend):
    wait_until_indexed(backend)
    with app_transport(backend) as app, httpx.Client(base_url="http://localhost/api/", transport=app) as http:

        def get(path, **query):
            return http.get(httpx.URL(path).copy_merge_params(query)).raise_for_status()

        found = {}
        for question in QUESTIONS:
            found[question] = first = get(question).json()
            if "limit" in question:
                found[f"{question}, page 2"] = get(question, cursor=first["next_cursor"]).json()
        for run in found["runs?"]["runs"][::6] + found["runs?forks=true"]["runs"]:
            found[run["id"]] = get(f"runs/{run['id']}/steps?full=true").json()
            found[f"{run['id']} forks"] = get(f"runs/{run['forked_from'] or run['id']}/forks").json()
        for query in QUERIES:
            hits = get("search", q=query, limit=1000).json()["hits"]
            found[query] = sorted(map(json.dumps, hits))
        for table in ("runs", "steps"):
            rows = pyarrow.parquet.read_table(io.BytesIO(get("parquet", table=table).content)).to_pylist()
            found[f"{table}.parquet"] = sorted(rows, key=lambda each: each["id"])
    return found


def test_all_is_there_afterwards_and_both_engines_answer_alike(migrate, directory, url):
    debugger = Debugger(directory, encryption_key=KEY)
    with closing(debugger.backend):
        add_varied_runs(debugger)
        holdings, before = debugger.store.journal.holdings(), answers_of(debugger.backend)
    result = json.loads(migrate("--json").stdout)
    assert (result["runs"], result["annotations"], result["forks"]) == (len(holdings), 4, 2)
    with opened(directory, encryption_key=KEY, store_url=url) as backend:
        assert backend.store.journal.pending(1) == []
        after = answers_of(backend)
        assert {run_id: each.stored_at for run_id, each in backend.store.journal.holdings().items()} == {
            run_id: each.stored_at for run_id, each in holdings.items()
        }
        assert backend.preferences.saved("ingest_token") == "sesame"
    assert before["patterns"]["patterns"] and before["stats?"]["total"]["scores"] and before["runs?rule=order"]["runs"]
    for answers in (before, after):  # Asking for Parquet adds entries.
        del answers["audit?action=export"]["entries"][:-1]
    assert not (found := list(differences(before, after))), "\n".join(found)


def test_it_goes_on_where_it_stopped_and_mends_what_differs(migrate, directory, open_store, monkeypatch):
    monkeypatch.setattr(migration, "_BATCH_RUNS", 2)
    take_over, written = ClickhouseJournal.take_over, []

    def fail_at_the_second(journal, chunks, stored_at):
        if written:
            raise Unavailable("It has gone.")
        written.extend(chunks)
        take_over(journal, chunks, stored_at)

    with monkeypatch.context() as patch:
        patch.setattr(ClickhouseJournal, "take_over", fail_at_the_second)
        assert "run this again" in refusal(migrate())
    written[0].data = b"damaged"
    open_store().journal.take_over(written[:1], {written[0].run_id: 1})
    with closing(EmbeddedStore(directory)) as source:
        chunks = sum(map(len, source.journal.chunk_ids_of(source.journal.sizes()).values()))
    copied = [json.loads(migrate("--json").stdout)["chunks_copied"] for _ in range(2)]
    assert copied == [chunks - len(written) + 1, 0]


def test_running_it_again_undoes_nothing(migrate, directory, open_store):
    said(migrate())
    target = open_store()
    (token,) = (key for key in target.settings.read() if key.startswith("token."))
    target.settings.write({token: None})
    said(migrate())
    target.journal.erase([erased := min(target.journal.sizes())])
    assert "migrated to before" in refusal(migrate())
    assert token not in target.settings.read() and erased not in target.journal.sizes()


def test_what_is_not_read_back_as_it_was_written_fails_it(migrate, directory, monkeypatch):
    monkeypatch.setattr(ClickhouseJournal, "take_over", lambda *_: None)
    assert "spans that were read back differ" in refusal(migrate())


def test_it_names_what_is_in_its_way(migrate, command, directory, url, open_store):
    assert "Set AGENT_STORE_URL" in refusal(command("migrate"))
    assert "encryption.key is missing" in refusal(command("migrate", "--to", url))
    with closing(EmbeddedStore(directory)):
        assert "Stop it first" in refusal(migrate())
    target = open_store()
    target.peers.join(is_server=True)
    assert "A backend is using it" in refusal(migrate())
    target.peers.leave()
    target.journal.append([chunk("1")])
    assert "runs that the data directory lacks" in refusal(migrate())


def test_the_other_commands_know_the_store(migrate, command, directory, url):
    said(migrate())
    variables = {"AGENT_STORE_URL": url, "AGENT_ENCRYPTION_KEY": KEY}
    assert "BACKUP" in refusal(command("backup", "all.tar", **variables))
    assert "new key" in said(command("rotate-key", AGENT_NEW_ENCRYPTION_KEY="22" * 32, **variables))
    assert "key" in findings(command("doctor", "--json", **variables), "failed")
    variables["AGENT_ENCRYPTION_KEY"] = "22" * 32
    assert {"record", "key", "index"} <= findings(command("doctor", "--json", **variables), "ok").keys()
    assert "support-agent" in said(command("runs", **variables))
