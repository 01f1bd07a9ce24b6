"""An anonymised export, of runs that were stored as they came."""

import io
import json
import re
import zipfile
from base64 import b64decode

import duckdb
import pytest
import zstandard

from tests.api.calls import step
from tests.server import eventually

PRIVATE = ["zebrafinch@example.org", "+44 20 7946 0958", "customer-4711", "ACME-77", "reviewer-one", "build-box"]


@pytest.fixture(scope="module")
def runs(server):
    text = "Kayak for {}, {}, as {} of {}.".format(*PRIVATE)
    steps = [step(type="llm_call", input=text, output=text, metadata={"host.name": PRIVATE[5]})]
    fields = {"agent": PRIVATE[0], "user_id": PRIVATE[2], "session_id": PRIVATE[0]}
    run_ids = [server.record(steps, error, **fields) for error in (None, text)]
    server.post("/api/annotations", {"run_id": run_ids[0], "text": text, "author": PRIVATE[4]})
    server.post("/api/annotations", {"session_id": PRIVATE[0], "text": "On the session."})
    server.call("PATCH", "/api/settings", {"redact": [r"ACME-\d+"]})
    return run_ids


def all_in(reply):
    """Also what is packed."""
    content = reply.raise_for_status().content
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    elif content.startswith(b"{"):
        content += b"".join(zstandard.decompress(b64decode(each["data"])) for each in reply.json().get("record", ()))
    return content.decode(errors="replace") + reply.headers["Content-Disposition"]


@pytest.mark.parametrize("format", ["json", "otlp", "csv", "html", "site"])
def test_no_format_holds_a_private_value(server, runs, format):
    path = f"/api/sessions/{PRIVATE[0]}/export?format={format}"
    assert PRIVATE[0] in all_in(server.send("GET", path))
    content = all_in(server.send("GET", f"{path}&anonymise=true"))
    assert [value for value in [*PRIVATE, "zebrafinch"] if value in content] == []
    assert "Kayak for [email:" in content


def test_placeholders_agree_within_a_file_and_with_no_other(server, runs):
    pair, session = (
        server.get(f"{path}anonymize=true")
        for path in (f"/api/diff/export?a={runs[0]}&b={runs[1]}&", f"/api/sessions/{PRIVATE[0]}/export?")
    )
    (in_pair,), (in_session,) = (set(re.findall(r"\[email:\w+\]", json.dumps(each))) for each in (pair, session))
    assert in_pair != in_session == session["session_id"]
    assert (pair["kind"], pair["cannot_show"][-1]["code"], len(session["annotations"])) == ("pair", "anonymised", 2)
    assert server.run(runs[0])["user_id"] == PRIVATE[2]
    eventually(lambda: not list(server.data.glob("anonymising-*")))


def test_the_command_anonymises_a_table(server, runs, tmp_path):
    done = server.command("export", "--anonymise", "--output", str(file := tmp_path / "runs.parquet"))
    assert done.returncode == 0, done.stderr
    rows = duckdb.read_parquet(str(file)).fetchall()
    assert (len(rows), [value for value in PRIVATE if value in repr(rows)]) == (2, [])
