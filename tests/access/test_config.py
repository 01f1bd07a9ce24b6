"""Flags, then the environment, then .env."""

import os
from pathlib import Path

import pytest

from agent_debugger.access.config import Config, load_config, variable_of
from agent_debugger.model.errors import CannotStart

ROOT = Path(__file__).parents[2]
VARIABLES = [variable_of(field) for field in Config.model_fields]


@pytest.fixture(autouse=True)
def env_file(monkeypatch, tmp_path):
    for name in set(VARIABLES) & set(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


def test_the_defaults():
    config = load_config({})
    assert (config.host, config.data_dir, config.log_level) == ("127.0.0.1", Path.home() / ".agent-debugger", "info")
    assert [config.port, config.dashboard_port, config.otlp_grpc_port, config.otlp_http_port] == [
        4200,
        4201,
        4317,
        4318,
    ]
    assert (config.max_step_size, config.max_steps_per_run, config.dev) == (1048576, 5000, False)


def test_flags_beat_the_environment_which_beats_the_file(env_file, monkeypatch):
    env_file.write_text("AGENT_PORT=1\nAGENT_DASHBOARD_PORT=1\nAGENT_OTLP_HTTP_PORT=1\nAGENT_OTLP_GRPC_PORT=1\n")
    for name, value in {"AGENT_PORT": "2", "AGENT_DASHBOARD_PORT": "2", "AGENT_OTLP_GRPC_PORT": "  "}.items():
        monkeypatch.setenv(name, value)
    config = load_config({"port": 0, "dashboard_port": None})
    assert [config.port, config.dashboard_port, config.otlp_http_port, config.otlp_grpc_port] == [0, 2, 1, 1]


def test_the_example_file_as_shipped_sets_nothing(env_file):
    env_file.write_bytes((ROOT / ".env.example").read_bytes())
    assert load_config({}).model_fields_set == set()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_the_file_as_people_save_it(env_file, encoding, newline):
    lines = ["AGENT_ADMIN_TOKEN=s3cret", "# Größe", "", "export AGENT_PORT = 99 # mine", 'MODEL_NAME="modèle 1"']
    lines += ["AGENT_LOG_LEVEL=WARNING ", "AGENT_INGEST_TOKEN=   # none yet", "AGENT_HOST", "OTHER_APP=1"]
    env_file.write_bytes(newline.join(lines).encode(encoding))
    expected = Config(admin_token="s3cret", port=99, model_name="modèle 1", log_level="warn")
    assert load_config({}).model_dump() == expected.model_dump()


def test_a_comment_in_a_legacy_encoding_does_no_harm(env_file):
    env_file.write_bytes("# Größe\nAGENT_PORT=99\n".encode("cp1252"))
    assert load_config({}).port == 99


def test_a_value_in_a_legacy_encoding_is_named(env_file):
    env_file.write_bytes("AGENT_DATA_DIR=/data/größe\n".encode("cp1252"))
    with pytest.raises(CannotStart, match=r"AGENT_DATA_DIR.*UTF-8"):
        load_config({})


@pytest.mark.parametrize(
    "line", ["AGENT_ADMIN_TOKEN: s3cret", 'AGENT_ADMIN_TOKEN="s3cret', "set AGENT_ADMIN_TOKEN=s3cret"]
)
def test_a_line_of_ours_that_cannot_be_read_never_leaves_the_server_open(env_file, line):
    env_file.write_text(f"another tool's line\n{line}\n")
    with pytest.raises(CannotStart, match=r"AGENT_ADMIN_TOKEN.*\.env") as refusal:
        load_config({})
    assert "s3cret" not in str(refusal.value)


def test_a_virtual_environment_named_env_is_no_file(env_file):
    env_file.mkdir()
    assert load_config({}).port == 4200


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("AGENT_PORT", "http"),
        ("AGENT_DASHBOARD_PORT", "65536"),
        ("AGENT_MAX_STEP_SIZE", "1MB"),
        ("AGENT_MAX_STEPS_PER_RUN", "-7"),
        ("AGENT_LOG_LEVEL", "loud"),
        ("AGENT_DEV", "maybe"),
        ("AGENT_ENCRYPTION_KEY", "ab" * 31),
        ("AGENT_ADMIN_TOKEN", "pässword"),
        ("AGENT_STORE_URL", "clickhouse://user:password@localhost:9000"),
    ],
)
def test_a_bad_value_is_named_but_not_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(CannotStart, match=f"^{name} is not valid") as refusal:
        load_config({})
    assert value not in str(refusal.value)


def test_a_bad_value_is_named_where_it_was_given(env_file):
    env_file.write_text("AGENT_DASHBOARD_PORT=http")
    with pytest.raises(CannotStart, match=r"^AGENT_DASHBOARD_PORT in \.env is not valid"):
        load_config({})
    with pytest.raises(CannotStart, match=r"^--dashboard-port is not valid"):
        load_config({"dashboard_port": 65536})


@pytest.mark.parametrize("file", [".env.example", "docs/configuration.md"])
def test_every_variable_is_documented(file):
    text = (ROOT / file).read_text(encoding="utf-8")
    assert [name for name in VARIABLES if name not in text] == []
